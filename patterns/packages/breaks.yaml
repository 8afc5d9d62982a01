# Changes that break code written for the other side of them, by the package that changed. The first that fits counts.
# docs/version-skew.md describes the fields.

transformers:
  # The Trainer and its arguments
  - {argument: evaluation_strategy, of: '(\w*(Arguments|Config)\.)?__init__', since: '3.2', removed: '4.51', use: eval_strategy}
  - {argument: eval_strategy, of: '(\w*(Arguments|Config)\.)?__init__', added: '4.41', use: evaluation_strategy}
  - {argument: dispatch_batches, of: '\w*Arguments\.__init__', since: '4.32', removed: '4.51', use: accelerator_config}
  - {argument: split_batches, of: '\w*Arguments\.__init__', removed: '4.51', use: accelerator_config}
  - {argument: sharded_ddp, of: '(\w*Arguments\.)?__init__', removed: '4.35', use: fsdp}
  - {argument: save_safetensors, of: '\w*(Arguments|Config)\.__init__', since: '4.28', removed: '5.0'}
  - {argument: overwrite_output_dir, of: '\w*(Arguments|Config)\.__init__', removed: '5.0'}
  - {argument: no_cuda, of: '\w*Arguments\.__init__', removed: '5.0', use: use_cpu}
  - {argument: group_by_length, of: '\w*(Arguments|Config)\.__init__', since: '4.3', removed: '5.2', use: train_sampling_strategy}
  - {argument: warmup_ratio, of: '\w*(Arguments|Config)\.__init__', since: '4.4', removed: '5.15', use: warmup_steps}
  - {argument: logging_dir, of: '\w*(Arguments|Config)\.__init__', removed: '5.15'}
  - {argument: fsdp_transformer_layer_cls_to_wrap|fsdp_min_num_params, of: '\w*Arguments\.__init__', removed: '5.0', use: fsdp_config}
  - {argument: per_gpu_(train|eval)_batch_size, of: '\w*Arguments\.__init__', removed: '5.0', use: per_device_train_batch_size and per_device_eval_batch_size}
  - {attribute: overwrite_output_dir|save_safetensors|past_index|push_to_hub_token|use_legacy_prediction_loop, of: \w*Arguments, removed: '5.0'}
  - {attribute: evaluation_strategy, of: \w*TrainingArguments, since: '3.2', removed: '4.51', use: eval_strategy}
  - {argument: save_only_model, of: '(\w*Arguments\.)?__init__', added: '4.36'}
  - {argument: gradient_checkpointing_kwargs, of: '.*(Arguments\.__init__|gradient_checkpointing_enable)', added: '4.35'}
  - {argument: use_liger_kernel, of: '(\w*Arguments\.)?__init__', added: '4.45'}
  - {argument: processing_class, of: '(Seq2Seq)?Trainer\.__init__', added: '4.46', use: tokenizer}
  - {argument: tokenizer, of: '(Seq2Seq)?Trainer\.__init__', removed: '5.0', use: processing_class}
  - {attribute: tokenizer, of: '\w*Trainer', frames: /(transformers|trl)/, removed: '5.0', use: processing_class}
  - {attribute: use_apex, of: '\w*Trainer', removed: '5.0'}
  - {attribute: do_grad_scaling|sharded_ddp, of: '\w*Trainer', removed: '4.35'}
  - {attribute: _pad_across_processes, of: '\w*Trainer', removed: '4.31', use: accelerator.pad_across_processes}
  - argument: num_items_in_batch
    of: '(.*\.)?\w*compute_loss'
    changed: '4.46'
    note: Since transformers 4.46 the Trainer passes num_items_in_batch to compute_loss, and this override does not take it.
    callers: {trl: '0.12'}
    fixes:
      - summary: Accept the new argument, or **kwargs, in the override
        snippet: 'def compute_loss(self, model, inputs, return_outputs=False, num_items_in_batch=None):'
    reference: https://github.com/sail-sg/closer-look-LLM-unlearning/issues/1
  - argument: num_items_in_batch
    of: (.*\.)?forward
    changed: '4.46'
    note: Since transformers 4.46 the Trainer passes num_items_in_batch to a forward that has **kwargs. This one handed it on to a model that does not take it.
    fixes:
      - summary: Upgrade transformers, whose later releases fix that for most of its models
        snippet: pip install -U transformers
      - summary: Or stop the Trainer from passing it, before train()
        snippet: trainer.model_accepts_loss_kwargs = False
      - summary: Or downgrade transformers
        snippet: pip install "transformers<4.46"
    usual_fixes: false
    reference: https://github.com/huggingface/transformers/issues/35838
  - message: 'training_step\(\) takes 3 positional arguments but 4'
    changed: '4.46'
    note: Since transformers 4.46 the Trainer passes num_items_in_batch to training_step, and this override does not take it.
    fixes:
      - summary: Accept the new argument in the override
        snippet: 'def training_step(self, model, inputs, num_items_in_batch=None):'
  - message: 'get_batch_samples\(\) takes 3 positional arguments but 4'
    changed: '4.50'
    note: Since transformers 4.50 the Trainer passes a device to get_batch_samples. This override was written for 4.49 or older.
    reference: https://github.com/unslothai/unsloth/issues/2148
  - message: "'generator' object has no attribute 'generate'"
    changed: '4.46'
    note: transformers 4.46 gave the Trainer a get_batch_samples method, a name that older preference trainers use for something else.
    callers: {trl: '0.12'}
  - message: 'Trainer\.log\(\) takes 2 positional arguments but 3'
    changed: '4.47'
    note: Since transformers 4.47 the Trainer passes start_time to log, and this override does not take it.
    fixes:
      - summary: Accept the new argument in the override, or upgrade the package that defines it, such as trl
        snippet: 'def log(self, logs, start_time=None):'
  - message: '_get_train_sampler\(\) takes 1 positional argument but 2'
    changed: '4.52'
    note: Since transformers 4.52 the Trainer passes the dataset to _get_train_sampler, and this override does not take it.
    fixes:
      - summary: Accept the new argument in the override, or upgrade the package that defines it
        snippet: 'def _get_train_sampler(self, train_dataset=None):'
  - message: "_maybe_log_save_evaluate\\(\\) missing 1 required positional argument: 'start_time'"
    changed: '4.47'
    note: Since transformers 4.47, _maybe_log_save_evaluate needs start_time.
  - message: "_save_checkpoint\\(\\) (takes 3 positional arguments but 4|got an unexpected keyword argument 'metrics')"
    changed: '4.47'
    note: transformers 4.47 removed the metrics argument of _save_checkpoint.
    fixes:
      - summary: Drop metrics from the call in the Trainer's subclass
        snippet: super()._save_checkpoint(model, trial)
  - message: 'stage3_prefetch_bucket_size\s+Input should be a valid integer, got a number with a fractional part'
    added: '4.45'
    note: transformers before 4.45 fills in "auto" for stage3_prefetch_bucket_size with a fraction, which DeepSpeed refuses since 0.15.
    fixes:
      - summary: Replace "auto" by a whole number in the DeepSpeed file
        snippet: '"stage3_prefetch_bucket_size": 15000000'
      - summary: Or downgrade deepspeed
        snippet: pip install "deepspeed<0.15"
    reference: https://github.com/huggingface/transformers/pull/33402

  # Names and modules
  - {name: AdamW, of: 'transformers(\.optimization)?', removed: '4.50', use: torch.optim.AdamW}
  - {module: transformers\.deepspeed, removed: '4.46', use: transformers.integrations.deepspeed}
  - {name: deepspeed, of: transformers, removed: '4.46', use: transformers.integrations.deepspeed}
  - {module: transformers\.generation_utils, removed: '4.40', use: transformers.generation}
  - {name: top_k_top_p_filtering, of: transformers.*, removed: '4.39', use: TopKLogitsWarper and TopPLogitsWarper, callers: {trl: '0.8'}}
  - {name: is_torch_tpu_available, of: transformers.*, removed: '4.51', use: is_torch_xla_available}
  - {name: EncoderDecoderCache, of: transformers.*, added: '4.43', callers: {peft: '0.14'}}
  - {name: HybridCache, of: transformers.*, removed: '5.0', use: DynamicCache, callers: {peft: '0.18'}}
  - {name: Cache|DynamicCache, of: transformers, added: '4.36'}
  - {name: BitsAndBytesConfig, of: transformers, added: '4.27'}
  - {name: BeamSearchScorer, of: transformers, removed: '4.57'}
  - {name: TRANSFORMERS_CACHE, of: transformers.*, removed: '5.0', use: huggingface_hub.constants.HF_HUB_CACHE}
  - {name: AutoModelForVision2Seq, of: transformers.*, removed: '5.0', use: AutoModelForImageTextToText}
  - {name: AutoModelForImageTextToText, of: transformers.*, added: '4.46'}
  - {name: shard_checkpoint, of: transformers\.modeling_utils, removed: '4.47', use: huggingface_hub.split_torch_state_dict_into_shards}
  - {name: apply_chunking_to_forward, of: transformers\.modeling_utils, removed: '4.56', use: transformers.pytorch_utils.apply_chunking_to_forward}
  - {name: find_pruneable_heads_and_indices, of: transformers\.pytorch_utils, removed: '5.0'}
  - {name: ALL_LAYERNORM_LAYERS, of: transformers\.trainer, removed: '4.53', use: transformers.pytorch_utils.ALL_LAYERNORM_LAYERS}
  - {name: ALL_ATTENTION_FUNCTIONS, of: transformers\.modeling_utils, added: '4.48'}
  - {name: LossKwargs, of: transformers\.utils, removed: '4.54', use: TransformersKwargs}
  - {name: is_flash_attn_available, of: transformers\.utils.*, removed: '4.39', use: is_flash_attn_2_available}
  - {name: is_(torch_fx|tf|flax|safetensors)_available|is_offline_mode|is_remote_url|download_url|FLAX_WEIGHTS_NAME, of: transformers.*, removed: '5.0'}
  - {name: send_example_telemetry|cached_property, of: transformers\.utils, removed: '4.57'}
  - {module: transformers\.cache_utils, added: '4.36'}
  - {module: transformers\.modeling_layers, added: '4.52'}
  - {module: transformers\.masking_utils, added: '4.53'}

  # Internals that copied or patched model code relies on
  - {name: Llama(FlashAttention2|SdpaAttention), of: transformers\.models\.llama.*, removed: '4.48', use: LlamaAttention}
  - {name: _expand_mask|_make_causal_mask, of: transformers\.models\.bloom.*, removed: '4.35'}
  - {name: _expand_mask|_make_causal_mask, of: transformers\.models\.llama.*, removed: '4.38'}
  - {attribute: num_heads, of: LlamaAttention, removed: '4.48', use: config.num_attention_heads}
  - {attribute: rope_theta, of: '(Llama|Mistral|Qwen[23])\w*Config', removed: '5.0', use: rope_parameters}
  - {attribute: get_max_length, of: \w*Cache, removed: '4.49'}
  - {attribute: seen_tokens|get_usable_length, of: \w*Cache, removed: '4.54', use: get_seq_length()}
  - {attribute: key_cache|value_cache, of: DynamicCache, removed: '4.56', use: 'layers[i].keys and layers[i].values'}
  - {attribute: (from|to)_legacy_cache, of: \w*Cache, removed: '5.0'}
  - {attribute: _extract_past_from_model_output, removed: '4.49'}
  - {attribute: '(batch_)?encode_plus', of: \w*Tokenizer\w*, removed: '5.0', use: tokenizer(...)}
  - {argument: standardize_cache_format, removed: '4.44'}
  - {argument: use_flash_attention_2, of: .*__init__, removed: '4.53', use: attn_implementation="flash_attention_2"}
  - {argument: 'load_in_[48]bit', of: '\w+For\w+\.__init__', removed: '5.0', use: quantization_config=BitsAndBytesConfig(...)}
  - {argument: attn_implementation, of: '(\w+For\w+\.)?__init__', added: '4.36'}
  - {argument: dtype, of: '\w+For[A-Z]\w+\.__init__', added: '4.56', use: torch_dtype}
  - {attribute: apply_chat_template, of: \w*Tokenizer\w*, added: '4.34'}
  - {attribute: all_special_tokens_extended, removed: '5.0', use: all_special_tokens}
  - {attribute: additional_special_tokens, of: \w*Tokenizer\w*, removed: '5.0', use: extra_special_tokens}
  - {attribute: pad_token_id, of: \w+Config, frames: /transformers, removed: '5.0', note: A configuration now has it only if its own class defines it.}
  - {message: "KeyError: 'default'", frames: 'modeling\w*\.py:__init__\Z', changed: '5.0', note: transformers 5.0 removed the default entry of ROPE_INIT_FUNCTIONS that this model looks up.}
  - message: "'Qwen2(_5_)?VLModel' object has no attribute 'embed_tokens'"
    removed: '4.52'
    use: model.language_model
    note: transformers 4.52 moved the text model of Qwen2-VL and Qwen2.5-VL into language_model.
  - message: "cannot unpack non-iterable NoneType object|Attention\\.forward\\(\\) missing 1 required positional argument: 'position_embeddings'"
    frames: '(?m)^(?!.*-packages/(torch|transformers|peft|accelerate|deepspeed)/).*\n(.*/torch/.*\n)+(.*/transformers/.*\n|.*/torch/.*\n)*.*/(transformers/models/(llama|mistral|qwen\d|phi3|gemma)\w*/\S+:forward|module\.py:_call_impl)\Z'
    changed: '4.48'
    note: Since transformers 4.48 an attention layer must be given position_embeddings. Code that calls the layers itself, and was written earlier, passes none.
    fixes:
      - summary: Downgrade transformers, to the version that the project names if it has one
        snippet: pip install "transformers<4.48"
      - summary: Or compute them once, and pass them to each layer as position_embeddings
        snippet: position_embeddings = model.rotary_emb(hidden_states, position_ids)
    usual_fixes: false
    reference: https://github.com/StupidTrees/SplitLLM/issues/3
  - attribute: generate
    of: '(?!\w*(Classification|Masked))\w+(ForCausalLM|ForConditionalGeneration|LMHeadModel)'
    changed: '4.50'
    note: Since transformers 4.50 a model has generate only if it inherits from GenerationMixin, which older model code does not.
    fixes:
      - summary: Add GenerationMixin to the base classes of the model, after PreTrainedModel
  - argument: offload_state_dict
    removed: '4.57'
    fixes:
      - summary: Upgrade diffusers, which passes that argument, to 0.35.2 or newer
        snippet: pip install -U "diffusers>=0.35.2"
        only_if: [frames~/diffusers/]
    reference: https://github.com/huggingface/diffusers/issues/12433
  - message: "'aimv2' is already used by a Transformers config"
    changed: '4.54'
    note: transformers 4.54 added the aimv2 model type, which older releases of vLLM register themselves.
    fixes:
      - summary: Downgrade transformers, or upgrade vllm
        snippet: pip install "transformers<4.54"
    usual_fixes: false
  - attribute: all_tied_weights_keys
    changed: '5.0'
    note: Since transformers 5.0 a model must call post_init() at the end of its __init__, and this one does not.
  - argument: padding_side
    of: (.*\.)?_pad
    changed: '4.45'
    note: Since transformers 4.45, _pad is passed padding_side, and this model's own tokenizer does not take it.
    fixes:
      - summary: Download the model's newest tokenizer file, or add padding_side=None to its _pad method
  - argument: enable
    of: (.*\.)?_set_gradient_checkpointing
    changed: '4.35'
    note: transformers 4.35 changed the arguments of _set_gradient_checkpointing, which this model overrides.
  - argument: cache_position
    of: (.*\.)?\w*forward
    changed: '4.38'
    note: Since transformers 4.38, forward is passed cache_position, and this model or patch does not take it.
    fixes:
      - summary: Add cache_position=None, or **kwargs, to that forward method
  - argument: padding_mask
    of: (Llama\w+\.)?forward
    changed: '4.34'
    note: transformers 4.34 passes padding_mask to Llama's attention, and this patch does not take it.
  - message: "'(Baichuan|ChatGLM|InternLM)\\w*Tokenizer' object has no attribute '(sp_model|tokenizer|sp_tokenizer)'"
    changed: '4.34'
    note: Since transformers 4.34 a tokenizer's base class reads the vocabulary in __init__, before this model's own tokenizer has loaded it.
    fixes:
      - summary: Download the model's newest tokenizer file, or move super().__init__() in it below the line that loads the vocabulary
  - message: 'Unexpected key\(s\) in state_dict: "[\w.]*embeddings\.position_ids"\.'
    changed: '4.31'
    note: The checkpoint holds position_ids, a buffer that BERT-like models have not saved since transformers 4.31.
    fixes:
      - summary: Remove the key from the state dict, or load with strict=False. It holds no weights
    reference: https://github.com/huggingface/transformers/issues/24921

  # Models that need a release
  - message: '`rope_scaling` must be a dictionary with.{0,300}llama3'
    added: '4.43'
    note: The model uses Llama 3.1's rope_scaling, which transformers reads since 4.43.
    reference: https://github.com/hiyouga/LlamaFactory/issues/4962
  - {message: '(model type|KeyError:) .llama[`'']', frames: &auto '/transformers/|\A$', added: '4.28', note: Llama needs transformers 4.28.}
  - {message: '(model type|KeyError:) .mistral[`'']', frames: *auto, added: '4.34', note: Mistral needs transformers 4.34.}
  - {message: '(model type|KeyError:) .mixtral[`'']', frames: *auto, added: '4.36', note: Mixtral needs transformers 4.36.}
  - {message: '(model type|KeyError:) .qwen2[`'']', frames: *auto, added: '4.37', note: Qwen2 needs transformers 4.37.}
  - {message: '(model type|KeyError:) .gemma[`'']', frames: *auto, added: '4.38', note: Gemma needs transformers 4.38.}
  - {message: '(model type|KeyError:) .gemma2[`'']', frames: *auto, added: '4.42', note: Gemma 2 needs transformers 4.42.}
  - {message: '(model type|KeyError:) .qwen2_vl[`'']', frames: *auto, added: '4.45', note: Qwen2-VL needs transformers 4.45.}
  - {message: '(model type|KeyError:) .mllama[`'']', frames: *auto, added: '4.45', note: Llama 3.2 Vision needs transformers 4.45.}
  - {message: '(model type|KeyError:) .modernbert[`'']', frames: *auto, added: '4.48', note: ModernBERT needs transformers 4.48.}
  - {message: '(model type|KeyError:) .qwen2_5_vl[`'']', frames: *auto, added: '4.49', note: Qwen2.5-VL needs transformers 4.49.}
  - {message: '(model type|KeyError:) .gemma3(_text)?[`'']', frames: *auto, added: '4.50', note: Gemma 3 needs transformers 4.50.}
  - {message: '(model type|KeyError:) .qwen3(_moe)?[`'']', frames: *auto, added: '4.51', note: Qwen3 needs transformers 4.51.}
  - {message: '(model type|KeyError:) .llama4[`'']', frames: *auto, added: '4.51', note: Llama 4 needs transformers 4.51.}
  - {message: '(model type|KeyError:) .gpt_oss[`'']', frames: *auto, added: '4.55', note: gpt-oss needs transformers 4.55.}
  - {message: '(model type|KeyError:) .qwen3_vl(_moe)?[`'']', frames: *auto, added: '4.57', note: Qwen3-VL needs transformers 4.57.}
  - {message: '(model type|KeyError:) .qwen3_5(_moe)?[`'']', frames: *auto, added: '5.2', note: Qwen3.5 needs transformers 5.2.}
  - {message: class Qwen2Tokenizer does not exist, added: '4.37', note: Qwen2 needs transformers 4.37.}
  - {name: Llama(ForCausalLM|Tokenizer|Config), of: transformers, added: '4.28'}
  - {name: (Qwen2VL|Mllama)ForConditionalGeneration, of: transformers, added: '4.45'}
  - {name: Qwen2_5_VL(ForConditionalGeneration|Processor|Config), of: transformers, added: '4.49'}
  - {name: Gemma3For(CausalLM|ConditionalGeneration), of: transformers, added: '4.50'}
  - {name: (Qwen3|Llama4)For\w+, of: transformers, added: '4.51'}
  - {name: Qwen3VL(Moe)?(ForConditionalGeneration|Processor|Config), of: transformers, added: '4.57'}

accelerate:
  - message: Please make sure to properly initialize your accelerator via
    frames: /accelerate/accelerator\.py:__init__
    added: '1.9'
    note: Under DeepSpeed, accelerate 1.0 to 1.8 fail if an Accelerator is created after the training arguments.
    reference: https://github.com/huggingface/trl/issues/2329
  - {argument: dispatch_batches|even_batches, of: '(Accelerator\.)?__init__', removed: '1.0', use: dataloader_config=DataLoaderConfiguration(...)}
  - {argument: use_seedable_sampler, of: '(Accelerator\.)?__init__', added: '0.26'}
  - {argument: logging_dir, of: Accelerator\.__init__, removed: '0.20', use: project_dir}
  - {argument: keep_torch_compile, added: '1.3', callers: {transformers: '4.52'}}
  - {attribute: use_fp16, of: Accelerator, removed: '1.0', use: mixed_precision == "fp16"}
  - {attribute: parallelism_config, of: Accelerator, added: '1.10'}
  - {name: clear_device_cache, of: accelerate\..*, added: '0.32', callers: {peft: '0.15'}}
  - {name: is_npu_available, of: accelerate\..*, added: '0.21'}
  - {name: is_mlu_available, of: accelerate\..*, added: '0.29'}
  - {name: DataLoaderConfiguration, of: accelerate.*, added: '0.28'}
  - {name: is_tpu_available, of: accelerate\..*, removed: '0.28', use: is_torch_xla_available}
  - message: "'\\w*(Adam|SGD|Adafactor|Optimizer)\\w*' object has no attribute '(train|eval)'"
    frames: /accelerate/optimizer\.py
    added: '0.34.2'
    note: transformers calls optimizer.train() since 4.45, and accelerate 0.30 to 0.33 pass that on to optimizers that lack it.
    reference: https://github.com/unslothai/unsloth/issues/1069

trl:
  - {argument: tokenizer, of: (SFT|DPO)Trainer\.__init__, removed: '0.16', use: processing_class}
  - {argument: tokenizer, of: (ORPO|Reward|PPO)Trainer\.__init__, removed: '0.15', use: processing_class}
  - {argument: tokenizer, of: KTOTrainer\.__init__, removed: '0.14', use: processing_class}
  - {argument: processing_class, of: '(SFT|DPO|ORPO|KTO|CPO|Reward|PPO)Trainer\.__init__', added: '0.12', use: tokenizer}
  - {argument: dataset_text_field|packing|dataset_num_proc|dataset_kwargs, of: SFTTrainer\.__init__, removed: '0.13', use: the SFTConfig field of that name}
  - {argument: max_seq_length, of: SFTTrainer\.__init__, removed: '0.13', use: SFTConfig(max_length=...)}
  - {argument: max_seq_length, of: SFTConfig\.__init__, removed: '0.20', use: max_length}
  - {argument: max_length, of: SFTConfig\.__init__, added: '0.16', use: max_seq_length}
  - {argument: beta|max_length|max_prompt_length|loss_type, of: DPOTrainer\.__init__, removed: '0.13', use: the DPOConfig field of that name}
  - {argument: max_prompt_length, of: GRPOConfig\.__init__, removed: '0.28'}
  - {argument: vllm_(device|dtype|max_model_len|enable_prefix_caching), of: GRPOConfig\.__init__, removed: '0.18'}
  - {argument: use_liger_loss, of: (GRPO|DPO)Config\.__init__, removed: '0.28', use: use_liger_kernel}
  - {argument: max_prompt_length|max_completion_length|rpo_alpha|reference_free|ref_model_init_kwargs, of: DPOConfig\.__init__, removed: '0.29'}
  - {argument: model_name|log_with|ppo_epochs, of: PPOConfig\.__init__, removed: '0.12'}
  - {attribute: step|generate, of: PPOTrainer, removed: '0.12', use: train()}
  - {name: (SFT|DPO)Config, of: trl, added: '0.9'}
  - {name: GRPO(Config|Trainer), of: trl, added: '0.14'}
  - {name: DataCollatorForCompletionOnlyLM, of: trl.*, removed: '0.20', use: SFTConfig(completion_only_loss=True)}
  - {name: ConstantLengthDataset, of: trl.*, removed: '0.20', use: SFTConfig(packing=True)}
  - {name: setup_chat_format, of: trl.*, removed: '0.26', use: clone_chat_template}
  - {name: AutoModelForCausalLMWithValueHead|(PPO|ORPO)(Trainer|Config), of: trl, removed: '0.29'}
  - message: "'TrainingArguments' object has no attribute '(model_init_kwargs|ref_model_init_kwargs|generate_during_eval|packing)'"
    changed: '0.9'
    note: Since trl 0.9 its trainers take their own configuration class, and this one was given TrainingArguments.
    fixes:
      - summary: Pass a DPOConfig or SFTConfig as args, in place of TrainingArguments

peft:
  - {name: prepare_model_for_int8_training, of: peft.*, removed: '0.10', use: prepare_model_for_kbit_training}
  - {name: prepare_model_for_kbit_training, of: peft.*, added: '0.4'}
  # An adapter_config.json lists every option of the release that saved it.
  - {argument: loftq_config, of: '(\w+Config\.)?__init__', added: '0.7', note: &adapter If it comes from adapter_config.json then a newer peft saved the adapter.}
  - {argument: use_rslora, of: '(\w+Config\.)?__init__', added: '0.8', note: *adapter}
  - {argument: use_dora, of: '(\w+Config\.)?__init__', added: '0.9', note: *adapter}
  - {argument: layer_replication, of: '(\w+Config\.)?__init__', added: '0.10', note: *adapter}
  - {argument: eva_config|lora_bias|exclude_modules, of: '(LoraConfig\.)?__init__', added: '0.14', note: *adapter}
  - {argument: corda_config, of: '(\w+Config\.)?__init__', added: '0.15', note: *adapter}

huggingface-hub:
  - {name: cached_download, of: huggingface_hub.*, removed: '0.26', use: hf_hub_download, callers: {diffusers: '0.29'}}
  - {name: ModelFilter, of: huggingface_hub.*, removed: '0.24'}
  - {name: HfFolder, of: huggingface_hub.*, removed: '1.0', use: get_token()}
  - {name: Repository, of: huggingface_hub, removed: '1.0', use: upload_folder}
  - {name: split_torch_state_dict_into_shards, of: huggingface_hub, added: '0.21'}
  - {name: DDUFEntry, of: huggingface_hub, added: '0.27'}
  - {module: huggingface_hub\.errors, added: '0.22'}
  - {module: huggingface_hub\.utils\._errors, removed: '0.25', use: huggingface_hub.errors}
  - {argument: use_auth_token, of: hf_hub_download|snapshot_download|HfApi\.\w+, removed: '1.0', use: token}

datasets:
  - {name: load_metric, of: datasets, removed: '3.0', use: evaluate.load}
  - {module: datasets\.tasks, removed: '3.0'}
  - {message: "BuilderConfig .{0,2000} doesn't have a 'use_auth_token' key", removed: '3.0', use: token, note: datasets 3.0 removed use_auth_token.}
  - message: Dataset scripts are no longer supported
    changed: '4.0'
    note: datasets 4.0 no longer runs loading scripts, and this dataset has one.
  - message: "Feature type 'List' not found"
    added: '4.0'
    note: The dataset, or its cache, was written by datasets 4.0 or newer.
    fixes:
      - summary: If it is only the cache that a newer release wrote, delete that dataset's folder in HF_DATASETS_CACHE
  - message: must be called with a dataclass type or instance
    frames: /datasets/features/features\.py:generate_from_dict
    added: '4.0'
    note: This datasets does not know a feature type in the data's description. Usually that is List, which datasets 4.0 and newer write.
  - message: can only be an entire path component|Loading a dataset cached in a LocalFileSystem
    added: '2.15'
    note: datasets before 2.15 does not work with recent releases of fsspec.
    fixes:
      - summary: To keep this datasets, downgrade fsspec
        snippet: pip install fsspec==2023.9.2
    reference: https://github.com/huggingface/datasets/issues/6737
  - message: "module 'pyarrow' has no attribute 'PyExtensionType'"
    added: '2.15'
    note: datasets before 2.15 uses PyExtensionType, which recent releases of pyarrow do not have.

diffusers:
  - {module: diffusers\.models\.unet_2d_(blocks|condition), removed: '0.29', use: the module of that name in diffusers.models.unets}

deepspeed:
  - message: "'NoneType' object has no attribute 'next_functions'"
    frames: /deepspeed/
    added: '0.18.7'
    note: The releases of DeepSpeed just before 0.18.7 fail in their backward hooks on older releases of torch.
    reference: https://github.com/deepspeedai/DeepSpeed/issues/7830
  - message: "'dict' object has no attribute '_in_forward'"
    added: '0.19.1'
    note: ZeRO-3 in older releases of DeepSpeed fails on modules that it has not set up, such as those added after deepspeed.initialize.
    reference: https://github.com/deepspeedai/DeepSpeed/pull/8009
  - message: no_sync context manager is incompatible
    changed: '0.16'
    note: DeepSpeed 0.16 added a no_sync that refuses ZeRO 2 and 3, which older trainers call during gradient accumulation. 0.15.4 has none.
    fixes:
      - summary: Downgrade deepspeed, or upgrade transformers to 4.48 or newer, whose Trainer does not make the call
        snippet: pip install deepspeed==0.15.4
      - summary: Or do without accumulation
        snippet: --gradient_accumulation_steps 1
    usual_fixes: false
    reference: https://github.com/hiyouga/LlamaFactory/issues/6194
  - message: "'FieldInfo' object has no attribute 'required'"
    frames: /deepspeed/
    added: '0.11.2'
    note: DeepSpeed before 0.11.2 does not work with pydantic 2.
    fixes:
      - summary: To keep this DeepSpeed, downgrade pydantic
        snippet: pip install "pydantic<2"

pytorch-lightning:
  - message: "lr scheduler `(\\w+LR|CosineAnnealingWarmRestarts)` doesn't follow PyTorch's LRScheduler API"
    added: '1.9'
    note: Lightning before 1.9 does not recognise the schedulers of torch 2.
    fixes:
      - summary: If the scheduler is not one of PyTorch's, override lr_scheduler_step in the module
  - {argument: gpus|tpu_cores|num_processes|auto_select_gpus, of: '(Trainer\.)?__init__', frames: lightning, removed: '2.0', use: 'accelerator="gpu", devices=N'}
  - {argument: gpus, of: Trainer\.__init__, removed: '2.0', use: 'accelerator="gpu", devices=N'}
  - {argument: resume_from_checkpoint, of: '(Trainer\.)?__init__', frames: lightning, removed: '2.0', use: trainer.fit(ckpt_path=...)}
  - {argument: auto_lr_find|auto_scale_batch_size, of: '(Trainer\.)?__init__', removed: '2.0', use: Tuner(trainer)}
  - {argument: replace_sampler_ddp, of: '(Trainer\.)?__init__', removed: '2.0', use: use_distributed_sampler}
  - {argument: progress_bar_refresh_rate, of: '(Trainer\.)?__init__', removed: '1.7', use: TQDMProgressBar(refresh_rate=...)}
  - {argument: checkpoint_callback, of: '(Trainer\.)?__init__', removed: '1.7', use: enable_checkpointing}
  - {argument: weights_summary, of: '(Trainer\.)?__init__', removed: '1.7', use: enable_model_summary}
  - {argument: distributed_backend, of: '(Trainer\.)?__init__', removed: '1.5', use: strategy}
  - message: "on_train_batch_(start|end)\\(\\) missing 1 required positional argument: 'dataloader_idx'"
    changed: '1.7'
    note: Since Lightning 1.7 the hooks for a training batch are not given dataloader_idx.
    fixes:
      - summary: Remove dataloader_idx from that hook's parameters
  - message: 'invalid strategy name: .strategy=None|invalid accelerator name: .accelerator=None'
    changed: '2.0'
    note: Since Lightning 2.0 the Trainer's strategy and accelerator default to "auto", and cannot be None.
    fixes:
      - summary: Pass "auto" in place of None
  - {attribute: (add|from)_argparse_args, of: Trainer, removed: '2.0', use: LightningCLI}
  - message: '(No module named|rank_zero_\w+. from) .pytorch_lightning\.utilities\.distributed'
    removed: '2.0'
    use: pytorch_lightning.utilities.rank_zero
    note: Lightning 1.8 and 2.0 no longer have rank_zero_only in pytorch_lightning.utilities.distributed.
    reference: https://github.com/CompVis/stable-diffusion/issues/758
  - {module: pytorch_lightning\.metrics, removed: '1.5', use: torchmetrics}
  - {module: pytorch_lightning\.core\.lightning, removed: '1.9', use: pytorch_lightning.LightningModule}
  - {name: DDPPlugin, of: pytorch_lightning\.plugins.*, removed: '1.8', use: pytorch_lightning.strategies.DDPStrategy}
  - {name: LightningLoggerBase, of: pytorch_lightning\.loggers.*, removed: '1.9', use: Logger}
  - {name: seed_everything, of: pytorch_lightning\.utilities\.seed, removed: '2.0', use: pytorch_lightning.seed_everything}
  - message: 'Support for `\w+_epoch_end` has been removed'
    removed: '2.0'
    use: on_train_epoch_end, on_validation_epoch_end or on_test_epoch_end
    note: Lightning 2.0 removed the hooks that were given an epoch's outputs.

torch:
  - message: "argument of type 'NoneType' is not iterable"
    frames: /transformers/modeling_utils\.py:post_init\Z
    added: '2.5'
    note: transformers 4.52 looks up a model's tensor-parallel plan in a table that it fills only on torch 2.5 or newer.
    fixes:
      - summary: Downgrade transformers
        snippet: pip install transformers==4.51.3
      - summary: Or upgrade torch to 2.5 or newer
    usual_fixes: false
    reference: https://github.com/modelscope/ms-swift/issues/4577
  - {attribute: recompute_scale_factor, of: Upsample, changed: '1.11', note: 'The whole model was pickled under a torch older than 1.11, whose Upsample lacks this attribute.', fixes: [{summary: 'After loading, set recompute_scale_factor = None on each nn.Upsample'}]}
  - {attribute: approximate, of: GELU, changed: '1.12', note: 'The whole model was pickled under a torch older than 1.12, whose GELU lacks this attribute.', fixes: [{summary: 'After loading, set approximate = "none" on each nn.GELU'}]}
  - {name: register_constant, of: torch\.utils\._pytree, added: '2.7'}
  - {module: torch\._six, removed: '2.0', use: 'torch.inf, str and collections.abc', callers: {deepspeed: '0.8.2'}}
  - {name: container_abcs|int_classes, of: torch\._six, removed: '1.9', use: collections.abc and int}
  - name: log|_get_socket_with_port
    of: torch\.distributed\.elastic\.agent\.server\.api
    removed: '2.4'
    note: The logger there is now called logger.
    callers: {deepspeed: '0.14.4'}
    reference: https://github.com/deepspeedai/DeepSpeed/issues/5337
  - {argument: verbose, of: '(ReduceLROnPlateau|\w+LR|LRScheduler|CosineAnnealingWarmRestarts)\.__init__', removed: '2.7'}
  - {message: 'LRScheduler\.__init__\(\) takes from 2 to 3 positional arguments but 4', changed: '2.7', note: torch 2.7 removed the verbose argument that this scheduler passes to its base class.}
  - {attribute: _use_replicated_tensor_module, removed: '2.1', use: self.module in _run_ddp_forward}
  - {attribute: _sync_params, of: \w*DistributedDataParallel, removed: '1.11', use: _sync_buffers}
  - {attribute: next, of: _(Multi|Single)Process\w*DataLoaderIter, removed: '1.13', use: next(iterator)}
  - {message: 'object\.__init__\(\) takes exactly one argument', frames: '(?i)sampler', changed: '2.10', note: torch 2.10 removed the data_source argument that this sampler passes to Sampler.__init__.}
  - message: "'int' object has no attribute 'type'"
    frames: /parallel/_functions\.py:_get_stream
    changed: '2.1'
    note: Since torch 2.1, _get_stream takes a torch.device, and mmcv 1.x passes it a number.
    fixes:
      - summary: Pass torch.device("cuda", device) to _get_stream in mmcv/parallel/_functions.py
  - message: If capturable=False, state_steps should not be CUDA tensors
    added: '1.12.1'
    note: Adam in torch 1.12.0 cannot resume from a checkpoint. 1.11 and later releases can.
    fixes:
      - summary: To keep this release, set capturable after loading the optimizer's state
        snippet: 'optimizer.param_groups[0]["capturable"] = True'
    reference: https://github.com/babysor/MockingBird/issues/661
  - message: "module '(setuptools\\._)?distutils' has no attribute 'version'"
    added: '1.11'
    note: torch before 1.11 uses distutils.version.LooseVersion without importing it, which fails with setuptools 59.6 and newer.
    fixes:
      - summary: To keep this torch, downgrade setuptools
        snippet: pip install setuptools==59.5.0
    reference: https://github.com/graphnet-team/graphnet/issues/221
  - message: 'require users to upgrade torch to at least v2\.6'
    added: '2.6'
    note: Since 4.52, transformers refuses to call torch.load on torch older than 2.6.
    callers: {transformers: '4.52'}
    fixes:
      - summary: For a model's weights, load its safetensors files instead
        snippet: from_pretrained(..., use_safetensors=True)
  - message: is a zip archive \(did you mean to use torch\.jit\.load
    added: '1.6'
    note: The file is in the format that torch.save has written since 1.6, which older releases cannot read.
    fixes:
      - summary: Upgrade torch to 1.6 or newer
      - summary: Or load it under a newer torch, and save it in the old format
        snippet: torch.save(state, path, _use_new_zipfile_serialization=False)
    usual_fixes: false
    reference: https://github.com/ekosman/AnomalyDetectionCVPR2018-Pytorch/issues/51
  - message: torch\.utils\.ffi is deprecated
    changed: '1.0'
    note: This extension was written for the C interface of torch 0.4.
    fixes:
      - summary: Use a branch of the project that is made for torch 1.0 or newer, or replace its ops by those in torchvision.ops
  - {name: i?rfft, of: torch, removed: '1.8', use: the functions in torch.fft}
  - {name: register_fake|custom_op, of: torch\.library, added: '2.4'}
  - {name: GradScaler, of: 'torch(\.amp)?', added: '2.3', use: torch.cuda.amp.GradScaler}
  - {name: custom_fwd|custom_bwd, of: torch\.amp, added: '2.4', use: torch.cuda.amp}
  - {name: register_pytree_node, of: torch\.utils\._pytree, added: '2.2'}
  - {name: is_compiling, of: torch\.compiler, added: '2.3'}
  - {name: compile, of: torch, added: '2.0'}
  - {name: compiler|float8_e4m3fn|float8_e5m2, of: torch, added: '2.1'}
  - {name: get_default_device|xpu|uint(16|32|64), of: torch, added: '2.3'}
  - {name: accelerator, of: torch, added: '2.6'}
  - {name: float8_e8m0fnu, of: torch, added: '2.7'}
  - {name: scaled_dot_product_attention, of: torch\.nn\.functional, added: '2.0'}
  - {name: RMSNorm, of: torch\.nn, added: '2.4'}
  - {name: LRScheduler, of: torch\.optim\.lr_scheduler, added: '2.0', use: _LRScheduler}
  - {name: add_safe_globals, of: torch\.serialization, added: '2.4'}
  - {name: DTensor|Replicate|Shard|Placement|distribute_tensor, of: torch\.distributed\.tensor, added: '2.5', use: torch.distributed._tensor}
  - {name: fully_shard|MixedPrecisionPolicy|CPUOffloadPolicy|FSDPModule, of: torch\.distributed\.fsdp, added: '2.6'}
  - {module: torch\.nn\.attention, added: '2.3'}
  - {module: torch\.nn\.attention\.flex_attention, added: '2.5'}
  - {module: torch\.distributed\.device_mesh, added: '2.2'}
  - {argument: assign, of: '(Module\.)?load_state_dict', added: '2.1'}
  - {argument: device_id, of: init_process_group, added: '2.3'}
  - {message: "'weights_only' is an invalid keyword argument for Unpickler", added: '1.13', note: torch.load takes weights_only since 1.13.}

torchvision:
  - {module: torchvision\.transforms\.functional_tensor, removed: '0.17', use: torchvision.transforms.functional}
  - {module: torchvision\.transforms\.v2, added: '0.15'}
  - {name: model_urls, of: torchvision\.models\..*, removed: '0.15', use: 'the weights classes, such as ResNet50_Weights'}
  - {name: ResNet\d+_Weights, of: torchvision\.models.*, added: '0.13', use: pretrained=True}

torchaudio:
  - {name: list_audio_backends, of: torchaudio, removed: '2.9'}

torchdata:
  - {module: torchdata\.datapipes, removed: '0.10'}

torchmetrics:
  - {name: _compare_version, of: torchmetrics\..*, removed: '1.0'}
  - {name: get_num_classes, of: torchmetrics\..*, removed: '0.8'}
  - message: "(Accuracy|Precision|Recall|F1Score|AUROC)\\.__new__\\(\\) missing 1 required positional argument: 'task'"
    changed: '0.11'
    note: Since torchmetrics 0.11 a classification metric must be told its task.
    fixes:
      - summary: Pass the task
        snippet: Accuracy(task="multiclass", num_classes=N)

timm:
  - {module: timm\.layers, added: '0.9', use: timm.models.layers}
  - {module: timm\.models\.layers\.helpers, removed: '0.9', use: timm.layers.helpers}

flash-attn:
  - {name: flash_attn_unpadded_\w+, of: flash_attn.*, removed: '2.0', use: the flash_attn_varlen function of that name, reference: 'https://github.com/DachengLi1/LongChat/issues/30'}
  - {module: flash_attn\.flash_attention, removed: '2.0', reference: 'https://github.com/bowang-lab/scGPT/pull/209'}
  - {name: flash_attn_varlen_\w+, of: flash_attn\.flash_attn_interface, added: '2.0'}
  - message: too many values to unpack \(expected 4
    frames: (?i)(flash_?attn|flash_attention|u(n)?pad)\w*(\.py:\w+)?\Z
    changed: '2.7'
    note: Since flash-attn 2.7, unpad_input returns five values.
    fixes:
      - summary: Take only the first four
        snippet: hidden, indices, cu_seqlens, max_seqlen, *_ = unpad_input(hidden, mask)
    reference: https://github.com/mosaicml/llm-foundry/issues/1732

torchtext:
  - {module: torchtext\.legacy, removed: '0.12'}

pandas:
  - {attribute: append, of: DataFrame|Series, removed: '2.0', use: pandas.concat}

pyyaml:
  - message: "load\\(\\) missing 1 required positional argument: 'Loader'"
    removed: '6.0'
    use: yaml.safe_load
    note: Since PyYAML 6.0, yaml.load needs a Loader.

numpy:
  - message: No module named 'numpy\._core
    added: '2.0'
    note: A pickle or a compiled package was made under NumPy 2, which moved numpy.core to numpy._core.
    fixes:
      - summary: Upgrade numpy. To read a pickle, 1.26.4 is enough
        snippet: pip install -U "numpy>=1.26.4"
    usual_fixes: false
  - {name: float|int|bool|object|str|complex|long, of: numpy, removed: '1.24', use: 'the built-in type of that name, or a sized one such as np.float64 or np.int64'}
  - {name: bool8, of: numpy, removed: '2.0', use: np.bool_}
  - {name: dtypes|exceptions, of: numpy, added: '1.25'}
  - message: Cannot convert a symbolic Tensor .{0,200}strided_slice.{0,20} to a numpy array
    changed: '1.20'
    note: TensorFlow 2.4 and older do not work with NumPy 1.20 and newer.
    fixes:
      - summary: Downgrade numpy, or upgrade tensorflow to 2.6 or newer
        snippet: pip install "numpy<1.20"
    usual_fixes: false
    reference: https://github.com/apple/tensorflow_macos/issues/267
  - {name: Inf|NaN|NINF|Infinity|infty, of: numpy, removed: '2.0', use: np.inf or np.nan}
  - {name: float_|complex_|string_|unicode_, of: numpy, removed: '2.0', use: 'np.float64, np.complex128, np.bytes_ or np.str_'}
  - {name: BUFSIZE, of: numpy, removed: '2.0', callers: {deepspeed: '0.14.4'}}
  - {name: sctypes|product|cumproduct|alltrue|sometrue|ComplexWarning|VisibleDeprecationWarning, of: numpy, removed: '2.0'}
  - {module: numpy\.lib\.function_base, removed: '2.0'}
  - message: 'dtype size changed.{0,80}Expected 96 from C header, got 88|compiled using NumPy 1\.x|_ARRAY_API not found|Error: Numpy is not available'
    changed: '2.0'
    note: NumPy 2.0 changed its binary interface, and a compiled package here was built for 1.x.
    fixes:
      - summary: Downgrade numpy
        snippet: pip install "numpy<2"
      - summary: Or upgrade the compiled package that failed, such as torch, pandas or pyarrow, to a release built for NumPy 2
    usual_fixes: false

jax:
  - {name: linear_util, of: jax, removed: '0.4.24', use: jax.extend.linear_util, note: jax 0.4.23 is the last release with it.}
  - {name: KeyArray|PRNGKeyArray, of: jax\.random, removed: '0.4.24', use: jax.Array, note: jax 0.4.23 is the last release with it.}
  - {name: '(Sharded)?DeviceArray', of: jax.*, removed: '0.4.14', use: jax.Array, note: jax 0.4.13 is the last release with it.}
  - {name: config, of: jax\.config, removed: '0.4.25', use: from jax import config}
  - {name: tree_map, of: jax, removed: '0.6.0', use: jax.tree.map}
  - {module: jax\.experimental\.maps, removed: '0.4.31', use: jax.sharding.Mesh}
  - {name: maps, of: jax\.experimental, removed: '0.4.31', use: jax.sharding.Mesh}

flax:
  - {name: optim, of: flax, removed: '0.6.0', use: optax}

triton:
  - {module: triton\.ops, removed: '3.2', callers: {bitsandbytes: '0.45.1'}}
  - {name: AttrsDescriptor, of: triton\..*, removed: '3.3', note: Each release of torch needs the triton that it pins.}

pillow:
  - {name: ANTIALIAS, of: PIL\.Image, removed: '10.0', use: Image.LANCZOS}
  - {name: LINEAR|CUBIC, of: PIL\.Image, removed: '10.0', use: Image.BILINEAR or Image.BICUBIC}
  - {attribute: getsize, of: (FreeType|Image)Font, removed: '10.0', use: getbbox}
  - {attribute: textsize, of: ImageDraw, removed: '10.0', use: textbbox}

scipy:
  - {name: tri|triu|tril, of: scipy\.linalg, removed: '1.13', use: the NumPy function of that name}
  - {name: imread|imsave|imresize|toimage, of: scipy\.misc, removed: '1.2', use: imageio or Pillow}

h5py:
  - message: "'str' object has no attribute 'decode'"
    frames: (?i)/keras/\S*(saving|hdf5_format)\.py:\w+\Z
    changed: '3.0'
    note: Since h5py 3.0 a file's attributes are read as text, which this old Keras tries to decode.
    fixes:
      - summary: Downgrade h5py, or upgrade tensorflow and keras
        snippet: pip install "h5py<3.0"
    usual_fixes: false

librosa:
  - message: '\b(mel|melspectrogram|resample|pad_center|stft|mfcc|load)\(\) takes \d positional arguments? but'
    frames: (?i)audio|mel|stft|spec|wav
    changed: '0.10'
    note: The functions of librosa 0.10 and newer take most of their arguments only by name.
    fixes:
      - summary: Name each argument in the call, as in sr=..., n_fft=...

mmcv:
  - message: "cannot import name '(Config|ConfigDict|DictAction|Registry|print_log|build_from_cfg|get_logger|collect_env)' from 'mmcv|No module named 'mmcv\\.(runner|parallel|fileio|engine)'|module 'mmcv' has no attribute '(Config|load|dump|ProgressBar|mkdir_or_exist|jit|is_\\w+_of)'"
    changed: '2.0'
    note: This code was written for mmcv 1.x. mmcv 2.0 moved configuration, runners and file handling to mmengine.
    fixes:
      - summary: Uninstall mmcv, and install the mmcv-full that the project names, with the mmdet or mmseg of that time
        snippet: mim install "mmcv-full<2"
      - summary: Or port the code, importing those names from mmengine
    usual_fixes: false
    reference: https://github.com/YanxingLiu/SAE-FSDet/issues/2

apex:
  - message: "cannot import name '(amp|parallel)' from 'apex' \\(\\S+\\.py|No module named 'apex\\.(amp|parallel|fp16_utils)'"
    changed: '25.05'
    note: NVIDIA removed amp and parallel from apex in May 2025.
    fixes:
      - summary: Upgrade {{raised_in_pypi}}, or uninstall apex if the run does not use it. {{raised_in_pypi}} imports it whenever it is there
      - summary: Use torch.amp and PyTorch's DistributedDataParallel, or build apex from its tag 25.04
    usual_fixes: false
    reference: https://github.com/NVIDIA/apex/pull/1896

tensorflow:
  - {module: tensorflow\.contrib, removed: '2.0', note: This is TensorFlow 1 code. TensorFlow 1.15 needs Python 3.7 or older.}
  - name: Session|placeholder|contrib|ConfigProto|GPUOptions|get_variable|variable_scope|app|flags|gfile|logging|set_random_seed|(reset|get)_default_graph|random_(normal|uniform)|truncated_normal|global_variables_initializer|log
    of: tensorflow
    removed: '2.0'
    use: the same name in tensorflow.compat.v1, after tf.disable_v2_behavior()

pydantic:
  - {name: field_validator|model_validator|TypeAdapter, of: pydantic, added: '2.0'}
  - {attribute: model_(dump|validate|fields)\w*, frames: pydantic, added: '2.0'}
  - message: '`BaseSettings` has been moved|you MUST specify `skip_on_failure=True`|PydanticImportError|The `field` and `config` parameters are not available'
    changed: '2.0'
    note: This code was written for pydantic 1.

protobuf:
  - {argument: including_default_value_fields, removed: '5.26', use: always_print_fields_with_no_presence}
  - {attribute: GetPrototype, removed: '6.30', use: message_factory.GetMessageClass}
  - message: Descriptors cannot (not )?be created directly
    changed: '3.21'
    note: protobuf after 3.20 refuses code that an old protoc generated.
    fixes:
      - summary: Downgrade protobuf
        snippet: pip install protobuf==3.20.3
      - summary: Or use the slower parser that is written in Python
        snippet: export PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python
      - summary: Or upgrade the package that holds the generated file, such as tensorboard, wandb or sentencepiece
    usual_fixes: false
    reference: https://github.com/neulab/prompt2model/issues/220

setuptools:
  - {name: packaging, of: pkg_resources, removed: '70.0', use: the packaging package}
  - {module: pkg_resources, removed: '82.0', use: importlib.metadata, note: It is also absent if setuptools is not installed.}

yapf:
  - {argument: verify, of: FormatCode, removed: '0.40.2', note: yapf 0.40.1 is the last release with it.}

keras:
  - message: Your currently installed version of Keras is Keras 3
    changed: '3.0'
    note: transformers imports its TensorFlow code if TensorFlow is installed, and that code needs Keras 2.
    fixes:
      - summary: Install Keras 2 beside it, or uninstall tensorflow if the run does not use it
        snippet: pip install tf-keras
  - message: 'Argument\(s\) not recognized: \{.(lr|decay).:'
    changed: '3.0'
    note: The optimizers of Keras 3 take neither lr nor decay.
    fixes:
      - summary: Write learning_rate in place of lr, and use a schedule in place of decay
  - message: keras\.optimizers\.legacy.? is not supported in Keras 3
    changed: '3.0'
    note: This code uses the optimizers of Keras 2, and TensorFlow 2.16 and newer come with Keras 3.
    fixes:
      - summary: Install Keras 2, and have TensorFlow use it
        snippet: pip install tf-keras && export TF_USE_LEGACY_KERAS=True
      - summary: Or drop .legacy from the optimizer's name
    usual_fixes: false
    reference: https://github.com/mrosol/Nonlincausality/pull/11

python:
  - {name: '(Mutable)?(Mapping|Sequence|Set)|Iterable|Callable|Sized', of: collections, removed: '3.10', use: collections.abc}
  - {name: getargspec, of: inspect, removed: '3.11', use: inspect.getfullargspec}
  - {name: ImpImporter, of: pkgutil, removed: '3.12', fixes: [{summary: Upgrade setuptools and pip, snippet: python -m pip install -U setuptools pip}]}
  - {module: distutils, removed: '3.12', fixes: [{summary: 'Install setuptools, which provides it', snippet: pip install setuptools}]}
  - {module: imp, removed: '3.12', use: importlib}
  - {module: cgi|audioop|imghdr|lib2to3|pipes, removed: '3.13'}
  - {name: clock, of: time, removed: '3.8', use: time.perf_counter}
  - {name: gcd, of: fractions, removed: '3.9', use: math.gcd}
  - {name: Literal|Protocol|TypedDict|Final, of: typing, added: '3.8', use: the same name in typing_extensions}
  - {name: TypeAlias|ParamSpec|TypeGuard, of: typing, added: '3.10', use: the same name in typing_extensions}
  - {name: Unpack|NotRequired|Required|Never|LiteralString|StrEnum|UTC, of: typing|enum|datetime, added: '3.11'}
  - {name: override|batched, of: typing|itertools, added: '3.12'}
  - {attribute: remove(pre|suf)fix, of: str, added: '3.9'}
  - message: Population must be a sequence
    changed: '3.11'
    note: Since Python 3.11, random.sample takes neither a set nor a dict's keys.
    fixes: [{summary: Pass it a list, snippet: 'random.sample(sorted(items), count)'}]
  - message: "'float' object cannot be interpreted as an integer"
    frames: /random\.py:randrange\Z
    changed: '3.12'
    note: Since Python 3.12, randint and randrange take no float, such as 1e6.
    fixes: [{summary: Convert the bounds with int()}]
  - message: "NameError: name '(xrange|unicode|basestring|raw_input)' is not|Missing parentheses in call to 'print'|No module named '(cPickle|urllib2|ConfigParser|Queue|cStringIO|StringIO)'|'dict' object has no attribute '(iter(items|keys|values)|has_key)'"
    changed: '3.0'
    note: This is Python 2 code.
    fixes:
      - summary: Port that line to Python 3, with range, str, pickle, items() or print(...), or run the project under Python 2.7
    usual_fixes: false
  - {module: tomllib, added: '3.11', use: tomli}
  - {name: Self, of: typing, added: '3.11', use: typing_extensions.Self}
  - {message: "TypeError: 'type' object is not subscriptable", added: '3.9', note: 'Annotations such as list[int] need Python 3.9.'}
  - {message: "unsupported operand type\\(s\\) for \\|: '(type|_GenericAlias|types.GenericAlias)'", added: '3.10', note: 'Annotations such as int | None need Python 3.10.'}
  - message: 'mutable default <class .{1,200}> for field \w+ is not allowed: use default_factory'
    frames: -packages/(fairseq|hydra)/
    changed: '3.11'
    note: Python 3.11 refuses dataclass defaults that fairseq and old releases of Hydra use. They run on Python 3.10.

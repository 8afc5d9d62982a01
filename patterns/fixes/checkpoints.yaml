# Cures for errors in the code that saves or loads a checkpoint.

checkpoint-cures:
  fixes:
    - summary: The file holds a whole model. Use it as it is, or pass its state_dict()
      only_if: [text~Expected state_dict to be dict-like]
      unless: [text~<class .str]
      reference: https://github.com/pytorch/pytorch/blob/v2.16.0/torch/nn/modules/module.py
    - summary: The checkpoint was saved with fp16 and this run has no gradient scaler. Resume with the same precision, or move scaler.pt out of the checkpoint
      only_if: ['frames~/transformers/trainer\.py:_load_(?:scaler|optimizer_and_scheduler)\Z', text~NoneType. object has no attribute .load_state_dict]
    - summary: The file has only weights. Name it in load_from, and turn resume off
      only_if: ['frames~/mm(?:engine|cv)/', 'text~KeyError: .(?:message_hub|meta|epoch|iter)\W$']
    - summary: It failed while restoring the optimizer that is offloaded to the CPU. Upgrade megatron-core, or resume without optimizer_cpu_offload
      only_if: ['frames~/cpu_offloading/hybrid_optimizer\.py', frames~load]
      reference: https://github.com/NovaSky-AI/SkyRL/pull/1403
    - summary: Tell Orbax how to shard each array on this run's devices
      snippet: restore_args=ocp.checkpoint_utils.construct_restore_args(abstract_state)
      only_if: [text~sharding passed to deserialization]
      reference: https://github.com/AI-Hypercomputer/maxtext/pull/3082
    - summary: The safetensors file has no format in its metadata. Upgrade transformers, or save it again with metadata={"format":"pt"}
      only_if: ['frames~/transformers/modeling_utils\.py:load_state_dict\Z', 'text~NoneType. object has no attribute .get\b|not contain the valid metadata']
    - summary: The saved position in the data does not fit this loader. Resume with the same num_workers and number of ranks, or skip the loader's state. If nothing changed, upgrade torchdata
      only_if: ['frames~/stateful_dataloader\.py:\w+\Z', text~State doesn.t contain key|AssertionError. .\d]
      reference: https://github.com/meta-pytorch/data/pull/1251

unreadable-state:
  fixes:
    - cures-by-frames
    - summary: Check that it is the right kind of checkpoint for this code and model, and compare the settings and library versions with those of the run that saved it
      unless: [failed_in]
    - summary: Use the model, settings and version of {{failed_in}} that saved the checkpoint. If nothing has changed, it is a bug, so upgrade {{called_by}} or {{failed_in}}
      only_if: [called_by]
    - summary: Use the model, settings and version of {{failed_in}} that saved the checkpoint. If nothing has changed, it is a bug, so upgrade {{failed_in}}
      unless: [called_by]
    - summary: It failed on the optimizer's or the scheduler's state. Load only the weights
      only_if: [frames~optim|scheduler]
    - summary: List the keys that the file holds, and compare them with what the loader asks for
      snippet: print(torch.load(path, map_location="cpu").keys())
      unless: [framework=jax|tensorflow]
    - project-versions

interrupted-save:
  fixes:
    - summary: If the file still does not load, its save was interrupted. Move it aside, and resume from the checkpoint before this one. If it loads now, another rank was still writing it, so call barrier() after the save
      only_if: ['frames~:\w*(?:resume|load_optimizer|load_rng|load_zero)\w*$']

wrong-loader:
  fixes:
    - summary: torch.save wrote this file, so read it with torch.load, not with pickle or NumPy
      only_if: [text~load persistent id instruction]

# Fixes for version skew. `provider` is the package that lacks something, and `raised_in` the one that used it.

# A known break, in `release`

skew-removed:
  fixes:
    - skew-pinned-pairs
    - skew-upgrade-caller
    - skew-change-own-code
    - skew-downgrade-provider
    - summary: If an installed library used it, and not your own code, upgrade that library. The traceback's last frame names it
      unless: [frames, since]
    - summary: If the installed {{provider}} is older than {{since}}, upgrade it instead
      snippet: pip install "{{provider_pypi}}>={{since}},<{{release}}"
    - skew-update-other-code
    - skew-edit-caller

skew-changed:
  fixes:
    - skew-upgrade-caller
    - skew-downgrade-provider
    - skew-update-other-code

skew-added:
  fixes:
    - skew-pinned-pairs
    - summary: Upgrade {{provider}} to {{release}} or newer
      snippet: pip install -U "{{provider_pypi}}>={{release}}"
    - summary: Use Python {{release}} or newer
      only_if: [provider=python]
    - skew-downgrade-caller
    - summary: Or use {{replacement}}, which the installed release has
      unless: [raised_in]
    - skew-companions

skew-downgrade-provider:
  fixes:
    - summary: Downgrade {{provider}} and pin it to a release before {{release}}, which the code was written for
      snippet: pip install "{{provider_pypi}}<{{release}}"
      unless: [provider=jax]
    - summary: Pin jax and jaxlib together to a release before {{release}}, which the code was written for
      snippet: pip install "jax<{{release}}" "jaxlib<{{release}}"
      only_if: [provider=jax]
    - summary: Use a Python older than {{release}}
      only_if: [provider=python]

# A name that the releases from `first_release` to `last_release` have

skew-too-old:
  fixes:
    - skew-pinned-pairs
    - summary: Upgrade {{provider}} to a release that has it, such as {{last_release}}
      snippet: pip install "{{provider_pypi}}>={{first_release}},<={{last_release}}"
    - summary: Upgrade {{provider}} to {{first_release}} or newer
      snippet: pip install -U "{{provider_pypi}}>={{first_release}}"
      unless: [last_release]
    - skew-downgrade-caller
    - skew-companions

skew-too-new:
  fixes:
    - skew-pinned-pairs
    - summary: Import it from its new place, {{replacement}}
      unless: [raised_in]
    # Going back to an old framework is the larger change.
    - summary: Upgrade {{raised_in}} to a release made for this {{provider}}
      snippet: pip install -U {{raised_in_pypi}}
      only_if: [provider=torch|jax]
      unless: [raised_in=unsloth, &unmaintained raised_in=mmcv|mmdet|mmsegmentation|basicsr|fairseq|torchtext|horovod|gym|tensorflow-addons]
    - summary: Upgrade or downgrade {{provider}} to a release that has it, such as {{last_release}}
      snippet: pip install "{{provider_pypi}}>={{first_release}},<={{last_release}}"
    - summary: Downgrade {{provider}} and pin it to {{last_release}} or older, which the code was written for
      snippet: pip install "{{provider_pypi}}<={{last_release}}"
      unless: [first_release]
    - skew-upgrade-caller
    - skew-update-other-code
    - summary: Or rename or remove {{name}} in the code. The release notes of {{provider}} say what replaced it
      unless: [raised_in, replacement]
    - skew-edit-caller
    - skew-companions

skew-subclass:
  fixes:
    - summary: Have that method of {{subclass}} accept {{name}}, or **kwargs
      only_if: [kind=argument]
    - summary: Downgrade {{provider}} and pin it to the version that {{subclass}} was written for, {{last_release}} at the latest. The project's requirements, or the model's config.json, name it
    - summary: Or update the package or the model files that define {{subclass}}
    - summary: If {{subclass}} is yours, call super().__init__() in it, or set {{name}} yourself
      only_if: [kind=attribute]

# No table says which side is too old

skew-between-packages:
  fixes:
    - skew-broken-install
    - skew-pinned-pairs
    - summary: Upgrade {{provider}}, which seldom removes anything. In a notebook, restart the kernel then
      snippet: pip install -U {{provider_pypi}}
      only_if: [provider=typing-extensions|packaging|safetensors|einops|ml-dtypes|attrs|tqdm]
    - summary: Downgrade {{provider}} to the version that the model was published with (for transformers, transformers_version in its config.json)
      only_if: [raised_in=the model's own code]
    - summary: Install the version of {{provider}} that {{raised_in}} names in its requirements. If it names none, pin {{provider}} to a release of the same date
      unless: [raised_in_pypi, raised_in=the model's own code|unsloth]
    - summary: Downgrade {{provider}} to a release of the same date as {{raised_in}}, which has no recent release
      only_if: [*unmaintained]
    - skew-upgrade-caller
    - summary: If {{provider}} is the older of the two, upgrade {{provider}} instead
      snippet: pip install -U {{provider_pypi}}
    - summary: To keep this {{raised_in_pypi}}, pin {{provider}} to the version that it was released with, which usually means a downgrade
    - skew-update-other-code
    - summary: List the requirements that conflict
      snippet: pip check

skew-within-package:
  fixes:
    - skew-broken-install
    - megatron-helpers
    - summary: Restart the notebook's kernel, which still holds modules from before an upgrade
      only_if: [notebook]
    - summary: Uninstall {{provider}}, delete what is left of its folder, and install it again
    - summary: Upgrade {{provider}}, in case this release is itself at fault
      snippet: pip install -U {{provider_pypi}}
    - summary: List the requirements that are missing or conflict
      snippet: pip check

skew-model-code:
  fixes:
    - upgrade-unsloth
    - summary: Pin transformers to the version that the code was written for. The project's requirements name it, or transformers_version in the model's config.json
    - cures-by-stack
    - summary: Or download the model's newest code files, and delete their copy in ~/.cache/huggingface/modules. If transformers now has the model built in, drop trust_remote_code
      unless: [text~forward\(\) got an unexpected]
    - summary: Or update the patch, such as one for FlashAttention or Liger, or have its forward accept **kwargs
      only_if: [text~forward\(\) got an unexpected]

# Parts of the above

skew-pinned-pairs:
  fixes:
    - summary: Install the triton release that this torch pins, which pip check names. Each torch works with only one
      snippet: pip check
      only_if: [provider=triton, raised_in=torch]
      reference: https://github.com/coreweave/ml-containers/issues/64
    - summary: Install torch and {{raised_in_pypi}} in one command, so that pip picks releases that were made for each other
      snippet: pip install -U torch {{raised_in_pypi}}
      only_if: [provider=torch, raised_in=torchvision|torchaudio|xformers]
    - summary: Uninstall torchao if the run does not use it, since transformers imports it whenever it is there. Otherwise install the torchao made for this torch
      snippet: pip uninstall torchao
      only_if: [provider=torch, raised_in=torchao, frames~/(transformers|diffusers)/]
    - summary: Install the torch that this torchtitan was made for. Its main branch needs a recent nightly build
      only_if: [provider=torch|torchao, raised_in=torchtitan]
      reference: https://github.com/pytorch/torchtitan/blob/main/README.md

skew-broken-install:
  fixes:
    - mmcv-without-ops
    - summary: Import it by hand to see the error that Transformer Engine hides. Usually its extension, or flash-attn, has to be rebuilt for this torch
      snippet: python -c "import transformer_engine.pytorch"
      only_if: [text~'transformer_engine' has no attribute 'pytorch']
      reference: https://github.com/NVIDIA/Megatron-LM/issues/696
    - summary: Uninstall every opencv-* package, delete what is left of the cv2 folder, and install one of them
      only_if: [text~module 'cv2]
    - summary: This torch was built without distributed support, as older builds for Windows and macOS and those for Jetson are. Install a build that has it, or guard the calls with torch.distributed.is_available()
      only_if: [text~'torch.distributed' has no attribute '(is_initialized|init_process_group|ReduceOp|ProcessGroup|group|get_rank|get_world_size|barrier|all_reduce|deprecated)']
      reference: https://github.com/lufficc/SSD/issues/54
    - summary: Every release has that name, so Python found a damaged copy or a folder of the same name. See which, then rename it, or uninstall {{provider}} and install it again
      only_if: ['text~module .\w+. has no attribute .(__version__|__file__|jit|cuda|nn|Tensor|ndarray|array)\W*$|from .\w+. \(unknown location']
      reference: https://github.com/triton-lang/triton/issues/2099

skew-upgrade-caller:
  fixes:
    - summary: Upgrade {{raised_in}} to {{caller_release}} or newer
      snippet: pip install -U "{{raised_in_pypi}}>={{caller_release}}"
    - summary: Upgrade {{raised_in}} to a release made for this {{provider}}
      snippet: pip install -U {{raised_in_pypi}}
      unless: [caller_release, raised_in=unsloth, *unmaintained]
    - upgrade-unsloth

skew-update-other-code:
  fixes:
    - summary: Or download the model's newest code files, or use the class that transformers has built in for it
      only_if: [raised_in=the model's own code]
    - summary: Or upgrade {{raised_in}} to a release or commit made for this {{provider}}, if there is one
      unless: [raised_in_pypi, raised_in=the model's own code|unsloth, replacement]

skew-downgrade-caller:
  fixes:
    - summary: Or downgrade {{raised_in}} to a release that does not need it
      snippet: pip install "{{raised_in_pypi}}<{{caller_release}}"
    - summary: Or downgrade {{raised_in}} to a release made for the installed {{provider}}
      unless: [caller_release, raised_in=the model's own code]

skew-change-own-code:
  fixes:
    - summary: Replace it by {{replacement}}
      unless: [raised_in]
    - summary: Remove the argument {{name}} from the call
      only_if: [kind=argument]
      unless: [raised_in, replacement]

skew-edit-caller:
  fixes:
    - summary: Or edit the line in {{raised_in}} that failed, to use {{replacement}}
    - summary: Or edit the call in {{raised_in}} that failed, to remove the argument {{name}}
      only_if: [kind=argument]
      unless: [replacement]

skew-companions:
  fixes:
    - summary: After changing torch, reinstall what was compiled against it, such as torchvision and flash-attn
      only_if: [provider=torch]
    - summary: Give jaxlib and its CUDA plugin the same version as jax
      only_if: [provider=jax]

mmcv-without-ops:
  fixes:
    - summary: The installed mmcv has no compiled ops. Uninstall it, and install the full build for this torch and CUDA (mmcv-full before 2.0)
      snippet: mim install mmcv
      only_if: [module=mmcv._ext]

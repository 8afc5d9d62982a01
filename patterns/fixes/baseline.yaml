# The first fix, where a change since the good run explains the failure. The first that fits is used.

undo-change:
  fixes:
    - summary: Uninstall {{name}}, as in the good run
      snippet: pip uninstall {{name}}
      only_if: [kind=version, before=unset]
    - summary: Go back to {{name}} {{before}}, as in the good run
      snippet: pip install {{name}}=={{before}}
      only_if: [kind=version]
      unless: [name=cuda|cuda-driver|cudnn|driver|libfabric|nccl|python|rccl|rocm|apex|nemo]
    - summary: Go back to {{name}} {{before}}, as in the good run
      only_if: [kind=version]
    - summary: Unset {{name}}, as in the good run
      only_if: [kind=variable|setting, before=unset]
    - summary: Set {{name}} back to {{before}}, as in the good run
      only_if: [kind=variable|setting|world_size]
    - summary: Find out why the {{name}} is now {{after}}, where the good run had {{before}}
      only_if: [kind=network|hardware]

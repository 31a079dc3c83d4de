- insert:
    - id: dsh-safe-workbench
      name: dsh-safe-workbench

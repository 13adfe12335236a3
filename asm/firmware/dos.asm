; DOS: traps 80h to FFh.

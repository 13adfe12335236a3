; The BIOS and the mouse driver: traps 00h to 7Fh.

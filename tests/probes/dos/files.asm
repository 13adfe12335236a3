; Folders, renaming, attributes, temporary files and the extended open.
%include "check.inc"
        SUCCEEDS 3900h, 0, 0, "sub"
        FAILS   5, 3900h, 0, 0, "SUB"
        FAILS   3, 3900h, 0, 0, "none\sub"
        FAILS   3, 3B00h, 0, 0, "none"
        FAILS   5, 3D00h, 0, 0, "sub"
        FAILS   2, 4100h, 0, 0, "sub"
        FAILS   5, 5B00h, 0, 0, "sub"
        FAILS   3, 3B00h, 0, 0, "sub\"
        FAILS   2, 3D00h, 0, 0, "a.b.c"
        FAILS   2, 3C00h, 0, 0, "a.b.c"
        FAILS   3, 4100h, 0, 0, "*.*"
        SUCCEEDS 3B00h, 0, 0, "sub"
        mov     si, buffer
        SUCCEEDS 4700h, 0, 0, 0
        HOLDS   buffer, "SUB", 0
        FAILS   15, 4700h, 0, 0, 17
        FAILS   16, 3A00h, 0, 0, "\sub"
        MAKE_FILE "averylongname.text", "hello"
        LOAD    si, "..\sub\.\averylongname.text"
        mov     di, buffer
        SUCCEEDS 6000h
        HOLDS   buffer + 1, ":\SUB\AVERYLON.TEX", 0
        SUCCEEDS 3B00h, 0, 0, ".."
        FAILS   3, 3B00h, 0, 0, ".."
        FAILS   5, 3A00h, 0, 0, "sub"

        LOAD    di, "moved"
        SUCCEEDS 5600h, 0, 0, "sub"
        LOAD    di, "top.txt"
        FAILS   2, 5600h, 0, 0, "none.txt"
        SUCCEEDS 5600h, 0, 0, "moved\averylon.tex"
        SUCCEEDS 3A00h, 0, 0, "moved"
        FAILS   3, 3A00h, 0, 0, "moved"
        MAKE_FILE "other.txt", "x"
        FAILS   5, 5600h, 0, 0, "other.txt"
        FAILS   5, 3A00h, 0, 0, "other.txt"

        SUCCEEDS 4300h, 0, 0, "top.txt"
        EXPECT  cx, 20h
        SUCCEEDS 4301h, 0, 1, "top.txt"
        FAILS   5, 3D01h, 0, 0, "top.txt"
        FAILS   5, 3C00h, 0, 0, "top.txt"
        FAILS   5, 4100h, 0, 0, "top.txt"
        FAILS   5, 4301h, 0, 10h, "top.txt"
        SUCCEEDS 4301h, 0, 0, "top.txt"
        SUCCEEDS 4100h, 0, 0, "top.txt"
        FAILS   2, 4100h, 0, 0, "top.txt"

        SUCCEEDS 3C00h, 0, 1, "locked"  ; its creator may write to a read-only file
        SUCCEEDS 4000h, 5, 2, "ok"
        SUCCEEDS 3E00h, 5
        FAILS   5, 3D02h, 0, 0, "locked"

        mov     word [buffer], '\'
        SUCCEEDS 5A00h, 0, 0, buffer
        SUCCEEDS 3E00h, 5
        mov     word [buffer + 20h], '\'
        SUCCEEDS 5A00h, 0, 0, buffer + 20h
        SUCCEEDS 3E00h, 5
        SUCCEEDS 4100h, 0, 0, buffer
        SUCCEEDS 4100h, 0, 0, buffer + 20h

        LOAD    si, "new.txt"
        FAILS   2, 6C00h, 2, 0, 01h
        SUCCEEDS 6C00h, 2, 0, 11h
        EXPECT  cx, 2
        SUCCEEDS 6C00h, 2, 0, 11h
        EXPECT  cx, 1
        SUCCEEDS 6C00h, 2, 0, 12h
        EXPECT  cx, 3
        FAILS   80, 6C00h, 2, 0, 10h
        PASS

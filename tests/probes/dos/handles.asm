; Opening, seeking, duplicating and redirecting, and the table of handles in the PSP.
%include "check.inc"
        SHRINK
        MAKE_FILE "a.txt", "0123456789"
        FAILS   2, 3D00h, 0, 0, "none.txt"
        FAILS   3, 3D00h, 0, 0, "none\a.txt"
        FAILS   3, 3D00h, 0, 0, "q:a.txt"
        FAILS   12, 3D03h, 0, 0, "a.txt"
        FAILS   80, 5B00h, 0, 0, "a.txt"
        DOS     5900h, 0
        EXPECT  ax, 80
        EXPECT  bx, 0C03h
        FAILS   6, 3E00h, 19
        FAILS   6, 3F00h, 200, 1, buffer

        SUCCEEDS 3D01h, 0, 0, "a.txt"
        EXPECT  ax, 5
        FAILS   5, 3F00h, 5, 1, buffer
        SUCCEEDS 3E00h, 5

        SUCCEEDS 3D02h, 0, 0, "C:/A.TXT"
        SUCCEEDS 4400h, 5
        and     dl, 0C0h
        EXPECT  dl, 40h                 ; a file, not yet written
        SUCCEEDS 4202h, 5, -1, -3
        EXPECT  ax, 7
        FAILS   1, 4203h, 5, 0, 0
        SUCCEEDS 4500h, 5               ; a duplicate shares the position
        EXPECT  ax, 6
        SUCCEEDS 3F00h, 6, 2, buffer
        HOLDS   buffer, "78"
        SUCCEEDS 3E00h, 6
        SUCCEEDS 3F00h, 5, 9, buffer
        EXPECT  ax, 1
        GIVES   0, 4406h, 5
        SUCCEEDS 4200h, 5, 1, 0         ; writing past the end grows the file
        SUCCEEDS 4000h, 5, 1, "x"
        SUCCEEDS 4202h, 5, 0, 0
        EXPECT  dx, 1
        EXPECT  ax, 1
        SUCCEEDS 5701h, 5, 1234h, 2A21h
        SUCCEEDS 3E00h, 5
        SUCCEEDS 3D00h, 0, 0, "a.txt"
        SUCCEEDS 5700h, 5, 0, 0
        EXPECT  cx, 1234h
        EXPECT  dx, 2A21h

        SUCCEEDS 4600h, 5, 0            ; key reads follow handle 0
        GIVES   0FFh, 0B00h
        GIVES   '0', 0800h
        GIVES   '1', 0700h
        SUCCEEDS 3E00h, 5

        SUCCEEDS 3C00h, 0, 0, "out.txt" ; output follows handle 1, even if moved by hand
        mov     al, [18h + 5]
        xchg    al, [18h + 1]
        push    ax
        DOS     0200h, 0, 0, 13
        DOS     0900h, 0, 0, `a\tb$`
        pop     ax
        mov     [18h + 1], al
        SUCCEEDS 4200h, 5, 0, 0
        SUCCEEDS 3F00h, 5, 99, buffer
        EXPECT  ax, 10
        HOLDS   buffer, 13, "a       b"
        SUCCEEDS 3E00h, 5

        SUCCEEDS 3D02h, 0, 0, "\nul.txt"
        SUCCEEDS 4000h, 5, 3, buffer
        EXPECT  ax, 3
        SUCCEEDS 3F00h, 5, 3, buffer
        EXPECT  ax, 0
        SUCCEEDS 4400h, 5
        and     dl, 87h
        EXPECT  dl, 84h

        mov     si, 14
.fill:  SUCCEEDS 4500h, 5
        dec     si
        jnz     .fill
        FAILS   4, 3C00h, 0, 0, "a.txt"
        SUCCEEDS 6700h, 30
        SUCCEEDS 4500h, 5
        EXPECT  ax, 20
        SUCCEEDS 3E00h, 5
        SUCCEEDS 3D00h, 0, 0, "a.txt"   ; the failed create did not empty it
        SUCCEEDS 3F00h, 5, 2, buffer
        EXPECT  ax, 2
        PASS

; Ends a kernel: prints AX as four hex digits on a line, and exits with code 0.
print_and_exit:
        mov     di, ax
        mov     cx, 4
.digit: rol     di, 1
        rol     di, 1
        rol     di, 1
        rol     di, 1
        mov     bx, di
        and     bx, 0Fh
        mov     dl, [cs:.hex + bx]
        call    .put
        loop    .digit
        mov     dl, 13
        call    .put
        mov     dl, 10
        call    .put
        mov     ax, 4C00h
        int     21h
.put:   mov     ah, 2
        int     21h
        ret
.hex:   db      "0123456789ABCDEF"

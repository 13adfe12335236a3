; Has a stack frame, reads its keys through DOS, and calls only MoveTier.
AutoSolve:
        cmp     cx, [Tiers]
        ja      .return
        push    bp
        mov     bp, sp
        push    cx
        push    di
        mov     ax, 1
        dec     cx
        shl     ax, cl
        mov     bx, -2
.find:  add     bx, 2
        test    [Bakery + bx], ax
        jz      .find
        shr     bx, 1
        cmp     bx, di
        je      .rest
        push    bx
        mov     di, 3
        sub     di, bx
        sub     di, [bp - 4]
        mov     cx, [bp - 2]
        inc     cx
        call    AutoSolve

        mov     si, .text
        mov     di, AT(MESSAGE_ROW, 0)
        mov     ah, 8Eh
        mov     cx, .end - .text
.char:  lodsb
        stosw
        loop    .char
        mov     ah, 8
        int     21h
        pop     si
        mov     di, [bp - 4]
        push    bp
        call    MoveTier
        pop     bp
.rest:  pop     di
        pop     cx
        inc     cx
        call    AutoSolve
        pop     bp
.return:
        ret
.text:  db      "Hit a key"
.end:

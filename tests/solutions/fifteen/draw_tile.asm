; A plain block with two digits on it. Tile 0 is not its business: it comes out white.
DrawTile:
        push    ax
        push    cx
        push    dx
        push    di
        mov     dl, al
        mov     ah, al
        xor     ah, 0Fh
        mov     cl, 4
        shl     ah, cl
        and     ah, 70h
        or      ah, 0Fh
        mov     al, ' '
        mov     di, bx
        mov     dh, TILE_HEIGHT
.row:   mov     cx, TILE_WIDTH
        rep stosw
        add     di, ROW_BYTES - 2 * TILE_WIDTH
        dec     dh
        jnz     .row
        mov     al, dl
        aam
        add     ax, '00'
        mov     [es:bx + TILE_NUMBER], ah
        mov     [es:bx + TILE_NUMBER + 2], al
        pop     di
        pop     dx
        pop     cx
        pop     ax
        ret

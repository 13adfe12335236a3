; A black screen with no frame.
DrawBoard:
        push    ax
        push    bx
        push    cx
        push    si
        push    di
        xor     di, di
        mov     ax, 0720h
        mov     cx, ROWS * COLUMNS
        rep stosw
        mov     si, .texts
.text:  lodsw
        xchg    ax, di
        mov     ah, 1Eh
.char:  lodsb
        stosw
        cmp     byte [si], '$'
        jne     .char
        inc     si
        cmp     si, .end
        jb      .text

        mov     si, Board
        mov     bx, AT(BOARD_ROW, BOARD_COLUMN)
        mov     ch, 4
.row:   mov     cl, 4
.tile:  lodsb
        test    al, al
        jz      .hole
        call    DrawTile
.hole:  add     bx, 2 * TILE_WIDTH
        dec     cl
        jnz     .tile
        add     bx, AT(TILE_HEIGHT, -BOARD_WIDTH)
        dec     ch
        jnz     .row
        pop     di
        pop     si
        pop     cx
        pop     bx
        pop     ax
        ret

%macro text 3+
        dw      AT(%1, %2)
        db      %3, '$'
%endmacro
.texts: text    RESET_ROW, PANEL_COLUMN, "Reset"
        text    SHUFFLE_ROW, PANEL_COLUMN, "Shuffle"
        text    SOLVE_ROW, PANEL_COLUMN, "Solve"
        text    SOLVE_ONCE_ROW, PANEL_COLUMN, "Solve Once"
        text    DELAY_ROW, PANEL_COLUMN, "<< >> Delay"
        text    QUIT_ROW, PANEL_COLUMN, "EXIT GAME"
        text    MOVES_ROW, MOVES_LABEL_COLUMN, "Number of Moves"
.end:

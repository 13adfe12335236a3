; Asks the driver for its count of releases of the left button.
MouseControl:
        push    bx
        push    cx
.wait:  mov     ax, 6
        xor     bx, bx
        int     33h
        test    bx, bx
        jz      .wait
        mov     ax, cx
        mov     cl, 3
        shr     ax, cl
        shr     dx, cl
        mov     bl, al                  ; BL = column, BH = row
        mov     bh, dl
        cmp     bl, PANEL_COLUMN
        jae     .panel
        sub     al, BOARD_COLUMN
        cmp     al, BOARD_WIDTH
        jae     .wait
        sub     dl, BOARD_ROW
        cmp     dl, BOARD_HEIGHT
        jae     .wait
        aam                             ; AH = the tile's column
        mov     al, ah
        cbw
.row:   sub     dl, TILE_HEIGHT
        jb      .tile
        add     al, 4
        jmp     .row
.tile:  mov     dx, TileClicked
        jmp     .done
.panel: cmp     bl, PANEL_COLUMN + PANEL_WIDTH
        jae     .wait
%macro button 3
        mov     dx, %3
        cmp     %1, %2
        je      .done
%endmacro
        button  bh, RESET_ROW, ResetClk
        button  bh, SHUFFLE_ROW, ShuffleClk
        button  bh, SOLVE_ROW, SolveClk
        button  bh, SOLVE_ONCE_ROW, SolveOnceClk
        button  bh, QUIT_ROW, QuitClk
        button  bx, DELAY_ROW << 8 | (DELAY_DOWN_COLUMN + 1), DelayDownClk
        button  bx, DELAY_ROW << 8 | DELAY_UP_COLUMN, DelayUpClk
        jmp     .wait
.done:  pop     cx
        pop     bx
        ret

; Pops the moves one by one, and returns with a jump.
ResetBoard:
        pop     word [.back]
.drop:  cmp     word [MovesPushed], 0
        je      .empty
        pop     word [Moves]
        dec     word [MovesPushed]
        jmp     .drop
.empty: mov     word [Moves], 0
%assign place 0
%rep 16
        mov     byte [Board + place], (place + 1) % 16
%assign place place + 1
%endrep
        mov     word [HolePtr], 15
        call    DrawBoard
        call    UpdateScreen
        jmp     [.back]
.back:  dw      0

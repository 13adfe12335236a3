; A chain of comparisons that redraws everything each time, and leaves by RET.
Main:
        mov     ax, VidTxtSeg
        mov     es, ax
        call    Distribute
        call    DrawScreen
        xor     ax, ax
        int     33h
        mov     ax, 1
        int     33h
.loop:  call    MouseCtrl
        cmp     ax, 1
        jb      .quit
        je      .reset
        cmp     ax, 3
        jb      .distribute
        je      .more
        cmp     ax, 5
        jb      .less
        je      .solve
        call    MoveTier
        call    ReDrawScreen
        jmp     .loop
.solve: mov     cx, 1
        mov     di, 2
        call    AutoSolve
        jmp     .draw
.more:  cmp     word [Tiers], 10
        adc     word [Tiers], 0
        jmp     .reset
.less:  cmp     word [Tiers], 2
        adc     word [Tiers], -1
.reset: call    ResetGame
        jmp     .zero
.distribute:
        call    Distribute
.zero:  mov     word [Moves], 0
.draw:  call    DrawScreen
        jmp     .loop
.quit:  ret

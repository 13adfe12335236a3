; These solutions follow the assignment alone, and call no helper.

; The plainest loop there is.
Delay:
        push    ax
        push    cx
        mov     al, [DelayC]
.unit:  mov     cx, 0AFFFh
        loop    $
        dec     al
        jnz     .unit
        pop     cx
        pop     ax
        ret

; A probe checks itself. Each failed check prints itself and the value found,
; and the exit code is the number of failures.
        cpu     8086
        org     100h
        jmp     start

; COMPARE word, expected, complaint. Changes no register or flag.
%macro COMPARE 3
        pushf
        push    ax
        mov     ax, %1
        cmp     ax, %2
        je      %%right
        call    fail
        db      %3, ': $'
%%right:
        pop     ax
        popf
%endmacro

; CHECK word, expected
%macro CHECK 2
        COMPARE %1, %2, %str(%1 is not %2)
%endmacro

; CHECK_FLAG condition: as in `CHECK_FLAG nc`.
%macro CHECK_FLAG 1
        j%+1    %%holds
        COMPARE 0, 1, %str(condition %1 does not hold)
%%holds:
%endmacro

; CHECK_RANGE word, lowest, highest
%macro CHECK_RANGE 3
        push    ax
        mov     ax, %1
        sub     ax, %2
        cmp     ax, %3 - %2
        pop     ax
        jbe     %%inside
        COMPARE %1, %2, %str(%1 is not from %2 to %3)
%%inside:
%endmacro

; SERVICE interrupt, ax [, bx [, cx [, dx]]]
%macro SERVICE 2-5 bx, cx, dx
        mov     ax, %2
        mov     bx, %3
        mov     cx, %4
        mov     dx, %5
        int     %1
%endmacro

%macro OUTPUT 2
        mov     dx, %1
        mov     al, %2
        out     dx, al
%endmacro

; Leaves the byte in AX.
%macro INPUT 1
        mov     dx, %1
        in      al, dx
        mov     ah, 0
%endmacro

; SWAP_VECTOR interrupt, place: exchanges the vector with the far pointer at `place`.
%macro SWAP_VECTOR 2
        push    es
        xor     ax, ax
        mov     es, ax
        cli
        mov     ax, [%2]
        xchg    ax, [es:%1 * 4]
        mov     [%2], ax
        mov     ax, [%2 + 2]
        xchg    ax, [es:%1 * 4 + 2]
        mov     [%2 + 2], ax
        sti
        pop     es
%endmacro

; HOOK interrupt, handler, place for the old vector
%macro HOOK 3
        mov     word [%3], %2
        mov     [%3 + 2], cs
        SWAP_VECTOR %1, %3
%endmacro

; Prints the text after the call, then AX, and returns past the text.
fail:   pop     word [cs:resume]
        push    cx
        push    dx
        push    si
        push    ds
        push    cs
        pop     ds
        inc     byte [failures]
        mov     si, ax
        mov     dx, [resume]
        mov     ah, 9
        int     21h
        mov     cx, 0404h
.digit: rol     si, cl
        mov     ax, si
        and     al, 0Fh
        cmp     al, 10
        sbb     al, 69h
        das
        mov     dl, al
        mov     ah, 2
        int     21h
        dec     ch
        jnz     .digit
        mov     dx, new_line
        mov     ah, 9
        int     21h
        mov     si, [resume]
.skip:  inc     si
        cmp     byte [si - 1], '$'
        jne     .skip
        mov     [resume], si
        pop     ds
        pop     si
        pop     dx
        pop     cx
        jmp     [cs:resume]

finish: mov     al, [cs:failures]
        mov     ah, 4Ch
        int     21h

resume: dw      0
failures:
        db      0
new_line:
        db      13, 10, '$'
start:

; The 8254 through its ports, and the interrupts and the tick count that it drives.
%include "check.inc"
        OUTPUT  43h, 0B4h               ; counter 2: both bytes, mode 2
        OUTPUT  43h, 0E8h               ; read back its status
        INPUT   42h
        and     al, 3Fh
        CHECK   ax, 34h

        OUTPUT  61h, 1                  ; a one-shot of 10 ms, watched in port 61h
        OUTPUT  43h, 0B0h
        OUTPUT  42h, 11932 & 0FFh
        OUTPUT  42h, 11932 >> 8
        xor     cx, cx
        in      al, 61h
        test    al, 20h
        CHECK_FLAG z
.count: mov     ah, al                  ; the refresh bit flips every 15 microseconds
        in      al, 61h
        xor     ah, al
        test    ah, 10h
        jz      .same
        inc     cx
.same:  test    al, 20h
        jz      .count
        CHECK_RANGE cx, 655, 670
        OUTPUT  61h, 0

        HOOK    08h, on_timer, old_timer
        HOOK    1Ch, on_tick, old_tick
        hlt
        OUTPUT  43h, 36h                ; 1000 Hz
        OUTPUT  40h, 1193 & 0FFh
        OUTPUT  40h, 1193 >> 8
        SERVICE 1Ah, 0100h, 0, 0, 0
        mov     word [interrupts], 0
        mov     word [ticks], 0
        SERVICE 15h, 8600h, 0, 100500 >> 16, 100500 & 0FFFFh
        CHECK_FLAG nc
        cli
        CHECK_RANGE [interrupts], 99, 102
        CHECK   [ticks], [interrupts]
        mov     ax, 40h
        mov     es, ax
        CHECK   [es:6Ch], [ticks]
        OUTPUT  43h, 00h                ; a latched count is within the period
        in      al, 40h
        mov     ah, al
        in      al, 40h
        xchg    al, ah
        CHECK_RANGE ax, 0, 1193
        OUTPUT  43h, 36h
        OUTPUT  40h, 0
        OUTPUT  40h, 0

        in      al, 21h                 ; a masked tick waits, and comes once
        or      al, 1
        out     21h, al
        mov     word [interrupts], 0
        SERVICE 15h, 8600h, 0, 2, 0
        CHECK   [interrupts], 0
        sti
        in      al, 21h
        and     al, ~1
        out     21h, al
        nop
        CHECK   [interrupts], 1
        SWAP_VECTOR 08h, old_timer
        SWAP_VECTOR 1Ch, old_tick
        jmp     finish

on_timer:
        inc     word [cs:interrupts]
        jmp     far [cs:old_timer]

on_tick:                                ; the BIOS has saved AX, DX and DS
        mov     ax, cs
        mov     ds, ax
        inc     word [ticks]
        iret

old_timer:      dd      0
old_tick:       dd      0
interrupts:     dw      0
ticks:          dw      0

; The CMOS clock through INT 1Ah and its ports, and INT 15h's event timer.
%include "check.inc"
        SERVICE 1Ah, 0500h, 0, 1999h, 1231h
        SERVICE 1Ah, 0300h, 0, 2359h, 5900h
        SERVICE 15h, 8300h, over, 1500000 >> 16, 1500000 & 0FFFFh
        CHECK_FLAG nc
        SERVICE 15h, 8600h, 0, 0, 1     ; the timer is taken
        CHECK_FLAG c
.wait:  hlt
        test    byte [over], 80h
        jz      .wait
        SERVICE 1Ah, 0400h
        CHECK   cx, 2000h
        CHECK   dx, 0101h
        SERVICE 1Ah, 0200h
        CHECK   cx, 0
        CHECK   dx, 0
        OUTPUT  70h, 32h
        INPUT   71h
        CHECK   ax, 20h
        jmp     finish

over:   db      0

; Works in the driver's units, and decides everything at the release.
MouseCtrl:
.held:  mov     ax, 3
        int     33h
        shr     bx, 1
        jc      .held
.up:    mov     ax, 3
        int     33h
        shr     bx, 1
        jnc     .up
        mov     si, cx
        mov     bp, dx
.down:  mov     ax, 3
        int     33h
        shr     bx, 1
        jc      .down
        cmp     bp, 8 * PLAY_TOP_ROW
        jae     .move
        mov     ax, si
        mov     bl, 8 * BUTTON_PITCH
        div     bl
        xor     ah, ah
        cmp     al, 5
        ja      .up
        ret
.move:  mov     bl, 8 * LOCATION_PITCH
        mov     ax, si
        call    .location
        mov     si, ax
        mov     ax, cx
        call    .location
        mov     di, ax
        mov     ax, 6
        ret
.location:
        div     bl
        xor     ah, ah
        cmp     al, 3
        jb      .known
        dec     ax
.known: ret

# Call frame information. The test puts two registers in place of the words in capitals.
        .cfi_sections .eh_frame, .debug_frame
        .cfi_startproc
        nop
        .cfi_adjust_cfa_offset 16
        .cfi_rel_offset BASE, 0
        .cfi_offset OTHER, -8
        nop
        .cfi_def_cfa_register BASE
        .cfi_val_offset 3, -32
        .skip   400
        .cfi_remember_state
        .cfi_restore BASE, OTHER
        .cfi_def_cfa 5, -16
        .cfi_register 1, 2
        nop
        .cfi_restore_state
        .cfi_undefined OTHER
        .cfi_same_value 3
# DW_CFA_offset, whose operand is scaled by the common entry's factor.
        .cfi_escape 0x84, 3
        .skip   4000
        .cfi_offset 5, 16
        nop
        .cfi_endproc

        .cfi_startproc simple
        .cfi_signal_frame
        .cfi_return_column 2
        nop
        .cfi_def_cfa BASE, 32
        .pushsection .text.cold, "ax", %progbits
        .cfi_startproc
        nop
        .cfi_def_cfa_offset 24
        nop
        .cfi_endproc
        .popsection
        nop
        .cfi_endproc

        .cfi_startproc
        .cfi_personality 0x1b, routine
        .cfi_lsda 0x1b, table
        nop
        .cfi_def_cfa_offset 48
        nop
        .cfi_endproc
        .section .gcc_except_table, "a"
table:  .long   0

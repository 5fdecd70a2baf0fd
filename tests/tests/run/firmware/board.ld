ENTRY(Reset_Handler)
SECTIONS {
  .vectors 0 : { KEEP(*(.vectors)) }
  .text : { *(.text .text.* .rodata .rodata.*) }
  .bss 0x20000000 : { *(.bss .bss.*) }
  /DISCARD/ : { *(.ARM.exidx*) }
  stack_top = 0x20010000;
}

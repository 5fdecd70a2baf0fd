MEMORY {
    FLASH (rx) : ORIGIN = 0, LENGTH = 256K
    RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(Reset_Handler)
_estack = ORIGIN(RAM) + LENGTH(RAM);
SECTIONS {
    .text : { KEEP(*(.isr_vector)) *(.text*) *(.rodata*) . = ALIGN(4); } >FLASH
    .data : { _sdata = .; *(.data*) . = ALIGN(4); _edata = .; } >RAM AT>FLASH
    _sidata = LOADADDR(.data);
    .bss : { _sbss = .; *(.bss*) . = ALIGN(4); _ebss = .; } >RAM
    /DISCARD/ : { *(.ARM.exidx*) }
}

/* Arm's MPS2 board with the AN386 image, a Cortex-M4F. QEMU's micro:bit is told to have the same. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 4M
  RAM   : ORIGIN = 0x20000000, LENGTH = 4M
}

MACHINE = --target=arm-none-eabi -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
CFLAGS = $(MACHINE) -Os -g -ffreestanding -ffunction-sections -fdata-sections -fstack-usage -MMD -MP
ASFLAGS = $(MACHINE) -g -MMD -MP
OBJECTS = startup.o semihost.o main.o

image.elf: $(OBJECTS) board.ld
	$(CC) $(MACHINE) -nostdlib -T board.ld -Wl,--gc-sections $(OBJECTS) -o $@

%.o: %.s
	$(CC) $(MACHINE) -c $< -o $@

-include $(OBJECTS:.o=.d)

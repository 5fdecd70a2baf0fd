@ Calls and addresses across both instruction sets.
	.syntax unified
	.arch armv7-a
	.fpu neon
	.text
	.arm
	.globl in_arm
	.type in_arm, %function
in_arm:
	push {r4, lr}
	bl in_thumb
	blx in_thumb
	bl local_thumb
	blx local_thumb
	bl local_arm
	blx local_arm
	bleq in_arm
	bl elsewhere
	adr r0, local_thumb
	movw r1, :lower16:in_thumb
	movt r1, :upper16:in_thumb
	ldr r2, 1f
2:	add r2, pc, r2
	pop {r4, pc}
1:	.word table - (2b + 8)

	.type local_arm, %function
local_arm:
	bx lr

	.thumb_func
	.globl in_thumb
in_thumb:
	push {r4, lr}
	bl in_arm
	blx in_arm
	bl local_arm
	blx local_arm
	bl local_thumb
	blx untyped
	bl elsewhere
	pop {r4, pc}

	.type local_thumb, %function
local_thumb:
	bx lr
	.p2align 2
	.code 32
untyped:
	bx lr

	.section .text.other, "ax"
	.code 16
	.type elsewhere, %function
elsewhere:
	b.w local_thumb
	.thumb_set alias, elsewhere

	.data
table:
	.word in_arm, in_thumb, local_arm, local_thumb, elsewhere, alias, untyped

#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# User stacks unwind through generated code

# shellcheck source=lib/user_stacks.sh
. "$(dirname "$0")/lib/user_stacks.sh"

[ "$(uname -m)" = x86_64 ] || skip "the generated code is for x86-64"

cat > jit.c <<'END'
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* push %rbp; mov %rsp,%rbp; 1: dec %rdi; jnz 1b; pop %rbp; ret */
static const char code[] = "\x55\x48\x89\xe5\x48\xff\xcf\x75\xfb\x5d\xc3";

int main(void)
{
	char *page = mmap(0, 4096, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	memcpy(page, code, sizeof(code));
	printf("%d %lx 5 leaf\n", getpid(), (long)page + 4);
	((void (*)(long))page)(1L << 27);
	return 0;
}
END
try cc -fno-omit-frame-pointer jit.c -o prog || finish
record ./prog > where
read -r pid line < where
echo "$line" > "/tmp/perf-$pid.map"
expect "A leaf in generated code" "leaf main _start" "$(stacks)"
rm "/tmp/perf-$pid.map"

finish

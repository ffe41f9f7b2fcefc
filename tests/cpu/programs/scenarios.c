// scenarios NAME: small programs that each try one thing. Those that should fault print the pc.
#define _GNU_SOURCE
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { page = 4096, ret = 0x00008067 };

static void* map(size_t bytes, int rights) {
  return mmap(NULL, bytes, rights, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void* map_code(size_t bytes) {
  return map(bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
}

static void fence_i(void) {
  __asm__ volatile("fence.i" ::: "memory");
}

static long call(const void* code, long argument) {
  return ((long (*)(long))code)(argument);
}

static uint32_t add_to_a0(int value) {
  return (uint32_t)value << 20 | 0x00050513;
}

static void put_function(char* at, int value) {
  const uint32_t words[] = {add_to_a0(value), ret};
  memcpy(at, words, sizeof words);
}

// At the start of a line, and across the end of a line and of a page.
static void rewrite(void) {
  char* code = map_code(2 * page);
  const int offsets[] = {0, 62, page - 2};
  for (int i = 0; i < 6; ++i) {
    char* at = code + offsets[i / 2];
    put_function(at, i + 1);
    if (i % 2 == 0) {
      fence_i();
    } else {
      __builtin___clear_cache(at, at + 8);
    }
    printf("%ld ", call(at, call(at, 0)));
  }
}

// Reads more data, and runs more code, than any cache holds.
static void evict_everything(void) {
  enum { bytes = 256 * 1024 };
  static volatile char data[bytes];
  for (int i = 0; i < bytes; i += 64) {
    (void)data[i];
  }
  __asm__ volatile(".rept 32768\n nop\n .endr");
}

// Without a fence, new code runs only once it has left the data cache and the old has left the
// instruction cache. An instruction across two lines changes first in one and then in the other.
static void rewrite_without_fence(void) {
  char* code = (char*)map_code(page) + 62;
  put_function(code, 1);
  fence_i();
  const long before = call(code, 0);
  put_function(code, 2);
  const long stale = call(code, 0);
  evict_everything();
  const long after = call(code, 0);
  code[1] |= 0x40;  // addi becomes xori.
  evict_everything();
  printf("%ld %ld %ld %ld", before, stale, after, call(code, 102));
}

// A loop rewrites a function that it keeps calling, now and then with a fence, and reads enough to
// push the change out of the data cache. So the old code is hot when the new code arrives.
static void rewrite_while_hot(void) {
  static volatile char data[2 * page];
  char* code = (char*)map_code(3 * page) + 62;
  for (int i = 0; i < 8; ++i) {
    put_function(code + i * 1024, 0);
  }
  fence_i();
  long sum = 0;
  for (int i = 0; i < 3000; ++i) {
    sum = call(code + (i % 64 < 56 ? 0 : i % 8 * 1024), sum) + data[i * 64 % sizeof data];
    if (i % 300 == 0) {
      put_function(code, i / 300);
    }
    if (i % 1100 == 0) {
      fence_i();
    }
  }
  printf("%ld", sum);
}

// More code than the core keeps decoded.
static void long_code(void) {
  enum { words = 600000 };
  char* code = (char*)map_code(4 * words + page) + 2;
  for (int i = 0; i < words; ++i) {
    put_function(code + 4 * i, i % 7);
  }
  fence_i();
  printf("%ld", call(code, call(code, 0)));
}

static int compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

static void library(void) {
  enum { count = 20000 };
  double* values = malloc(count * sizeof(double));
  for (int i = 0; i < count; ++i) {
    values[i] = sin(i) * exp(i % 50) + powf(i, 0.3F) / log(i + 2);
  }
  qsort(values, count, sizeof(double), compare);
  for (int i = 0; i < count; i += 100) {
    printf("%.17g %a\n", values[i], (float)values[i]);
  }
  free(values);
}

// Prints how the counters move over a loop that hits in the caches, the second time round.
static void counters(void) {
  uint64_t cycles[2] = {0}, time[2] = {0}, retired[2] = {0};
  for (volatile int round = 0; round < 2; ++round) {
    __asm__ volatile(
        "rdcycle %0\n rdtime %1\n rdinstret %2\n"
        "li t0, 1498\n"
        "1: addi t0, t0, -1\n bnez t0, 1b\n"
        "rdcycle %3\n rdtime %4\n rdinstret %5"
        : "=r"(cycles[0]), "=r"(time[0]), "=r"(retired[0]), "=r"(cycles[1]), "=r"(time[1]),
          "=r"(retired[1])::"t0");
  }
  printf("%lu %lu %lu", cycles[1] - cycles[0], time[1] - time[0], retired[1] - retired[0]);
}

// Overlapping accesses of every size, whose addresses depend on earlier loads, between cbo, fences
// and atomics. A recycled page makes the kernel write as well.
static void scribble(void) {
  enum { bytes = 4 * page };
  munmap(memset(map(page, PROT_READ | PROT_WRITE), 1, page), page);
  char* area = map(bytes + page, PROT_READ | PROT_WRITE);
  uint64_t state = 1, sum = 0, offset = 0;
  for (int i = 0; i < 4000; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    const uint64_t choice = state >> 32;
    offset = (offset + (choice % 4 == 0 ? sum + (state >> 50) : (state >> 60) - 6)) % bytes;
    char* at = area + offset;
    uint64_t value = 0;
    switch (choice / 4 % 11) {
#define ACCESS(number, instruction)                                                        \
  case number:                                                                             \
    __asm__ volatile(instruction : "+&r"(value) : "r"(at), "r"(sum + i) : "t0", "memory"); \
    break;
      ACCESS(0, "lbu %0, (%1)")
      ACCESS(1, "lwu %0, (%1)")
      ACCESS(2, "ld %0, (%1)")
      ACCESS(3, "sb %2, (%1)")
      ACCESS(4, "sw %2, (%1)")
      ACCESS(5, "sd %2, (%1)\n lhu %0, 2(%1)")
      ACCESS(6, "andi t0, %1, -8\n amoadd.d %0, %2, (t0)")
      ACCESS(7, ".insn i 0x0f, 2, x0, %1, 1")
      ACCESS(8, ".insn i 0x0f, 2, x0, %1, 2")
      ACCESS(9, "andi t0, %2, 7\n bnez t0, 1f\n fence\n 1:")
      // The store is ready long before the older load of its bytes.
      ACCESS(10, "ld t0, 2040(%1)\n andi t0, t0, 0\n add t0, t0, %1\n ld %0, (t0)\n sd %2, (%1)")
    }
    sum = sum * 31 + value;
  }
  for (int i = 0; i < bytes; i += 8) {
    sum = sum * 31 + *(uint64_t*)(area + i);
  }
  printf("%lx", sum);
}

// Mostly stays in a few lines, and strays over more memory than a window's copy has at hand. Now
// and then it gives a page back, which drops the core's translations under hot code.
static void sprawl(void) {
  enum { words = 128 * 1024 };
  uint64_t* area = map(8 * words, PROT_READ | PROT_WRITE);
  uint64_t state = 1, sum = 0;
  for (int i = 0; i < 30000; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    sum += area[(state >> 40) % (i % 3 == 0 ? words : 1024)] += state;
    if (i % 5000 == 0) {
      munmap(memset(map(page, PROT_READ | PROT_WRITE), 1, page), page);
    }
  }
  printf("%lx", sum);
}

static void spin(void) {
  for (;;) {
  }
}

static void print_pc(const void* pc) {
  printf("%p", pc);
  fflush(stdout);
}

#define FAULT(name, address, setup, instruction)                                            \
  static __attribute__((noinline)) void name(void) {                                        \
    extern const char name##_pc[];                                                          \
    print_pc(name##_pc);                                                                    \
    __asm__ volatile(setup "\n" #name "_pc: " instruction ::"r"(address) : "t0", "memory"); \
    puts(" went on");                                                                       \
  }

// A page that has been written and read, with nothing mapped after it.
static char* used_page(int rights) {
  volatile char* start = mmap((void*)0x20000000, page, PROT_READ | PROT_WRITE,
                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  start[0] = start[1];
  mprotect((void*)start, page, rights);
  return (char*)start;
}

FAULT(null_read, 0, "", "ld t0, 8(%0)")
FAULT(read_past_page, used_page(PROT_READ) + page, "", "ld t0, -4(%0)")
FAULT(read_hidden, used_page(PROT_NONE), "", "lb t0, (%0)")
FAULT(write_read_only, used_page(PROT_READ), "", "sb t0, (%0)")
FAULT(atomic_read_only, used_page(PROT_READ), "", "sc.w t0, t0, (%0)")
FAULT(misaligned_atomic, used_page(PROT_READ | PROT_WRITE) + 4, "", "amoadd.d t0, t0, (%0)")
FAULT(wild_clean, 64, "", ".insn i 0x0f, 2, x0, %0, 1")
FAULT(breakpoint, 0, "", "ebreak")
FAULT(illegal_halfword, 0, "", ".half 0")
FAULT(privileged, 0, "", "mret")
FAULT(unknown_csr, 0, "", "csrr t0, 0")
FAULT(write_counter, 0, "", "csrs cycle, t0")
FAULT(static_rounding, 0, "", ".insn r 0x53, 5, 1, f0, f0, f0")
FAULT(dynamic_rounding, 0, "fsrmi 7", "fadd.d f0, f0, f0")
// The test's memory refuses to give back a line that starts with this word.
FAULT(refused_read, used_page(PROT_READ | PROT_WRITE),
      "li t0, 0xbad\n sd t0, (%0)\n .insn i 0x0f, 2, x0, %0, 2\n fence", "ld t0, (%0)")

// And it spoils the second word of a line that starts with this one.
#define SPOIL "li t0, 0xdead\n sd t0, (%0)\n .insn i 0x0f, 2, x0, %0, 2\n fence\n"
FAULT(corrupted_miss, used_page(PROT_READ | PROT_WRITE), SPOIL, "lh t0, 8(%0)")
FAULT(corrupted_hit, used_page(PROT_READ | PROT_WRITE), SPOIL "ld t0, (%0)\n fence", "lh t0, 8(%0)")

static void corrupted_output(void) {
  char* line = used_page(PROT_READ | PROT_WRITE);
  __asm__ volatile(SPOIL ::"r"(line) : "t0", "memory");
  exit(write(STDOUT_FILENO, line + 8, 2));
}

// The store that fails has succeeded thousands of times.
static void walk_off_page(void) {
  for (volatile char* at = used_page(PROT_READ | PROT_WRITE);; ++at) {
    *at = (uintptr_t)at * 3;
  }
}

// It is still in the instruction cache.
static char* used_function(void) {
  char* code = used_page(PROT_READ | PROT_WRITE | PROT_EXEC) + 8;
  put_function(code, 1);
  print_pc(code);
  fence_i();
  call(code, 0);
  return code;
}

static void fetch_withdrawn(void) {
  char* code = used_function();
  mprotect(code - 8, page, PROT_READ);
  call(code, 0);
}

// The page of data before it goes too.
static void fetch_unmapped(void) {
  char* code = used_function();
  mmap(code - 8 - page, page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
  munmap(code - 8 - page, 2 * page);
  call(code, 0);
}

static void fetch_moved(void) {
  char* code = used_function();
  mremap(code - 8, page, page, MREMAP_MAYMOVE | MREMAP_FIXED, code - 8 + 4 * page);
  call(code, 0);
}

static void fetch_past_page(void) {
  char* last = used_page(PROT_READ | PROT_WRITE | PROT_EXEC) + page - 2;
  *last = 0x13;
  fence_i();
  print_pc(last);
  call(last, 0);
}

#define SCENARIO(name) {#name, name}

static const struct {
  const char* name;
  void (*run)(void);
} scenarios[] = {
    SCENARIO(rewrite),
    SCENARIO(rewrite_without_fence),
    SCENARIO(long_code),
    SCENARIO(library),
    SCENARIO(counters),
    SCENARIO(spin),
    SCENARIO(null_read),
    SCENARIO(read_past_page),
    SCENARIO(read_hidden),
    SCENARIO(write_read_only),
    SCENARIO(atomic_read_only),
    SCENARIO(misaligned_atomic),
    SCENARIO(wild_clean),
    SCENARIO(breakpoint),
    SCENARIO(illegal_halfword),
    SCENARIO(privileged),
    SCENARIO(unknown_csr),
    SCENARIO(write_counter),
    SCENARIO(static_rounding),
    SCENARIO(dynamic_rounding),
    SCENARIO(refused_read),
    SCENARIO(fetch_withdrawn),
    SCENARIO(fetch_past_page),
    SCENARIO(abort),
    SCENARIO(scribble),
    SCENARIO(corrupted_miss),
    SCENARIO(corrupted_hit),
    SCENARIO(corrupted_output),
    SCENARIO(rewrite_while_hot),
    SCENARIO(walk_off_page),
    SCENARIO(sprawl),
    SCENARIO(fetch_unmapped),
    SCENARIO(fetch_moved),
};

int main(int argc, char** argv) {
  for (size_t i = 0; argc == 2 && i < sizeof scenarios / sizeof *scenarios; ++i) {
    if (strcmp(argv[1], scenarios[i].name) == 0) {
      scenarios[i].run();
      return 0;
    }
  }
  return 1;
}

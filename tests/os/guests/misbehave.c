// Does the one bad or awkward thing that its argument names.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static volatile char* volatile wild = (char*)0xdead0000;

static int call_unknown_twice(void) {
  for (int i = 0; i < 2; ++i) {
    const long result = syscall(SYS_acct, NULL);
    printf("acct returned %ld: %m\n", result);
  }
  return 0;
}

static int exhaust_memory(void) {
  enum { block_bytes = 1 << 20, page_bytes = 4096 };
  for (volatile char* block; (block = malloc(block_bytes)) != NULL;) {
    for (size_t i = 0; i < block_bytes; i += page_bytes) {
      block[i] = 1;
    }
  }
  return 1;
}

static int exhaust_mappings(void) {
  for (char* at = (char*)(1L << 40);; at += 8192) {
    if (mmap(at, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != at) {
      return 1;
    }
  }
}

static _Noreturn void exhaust_time(void) {
  sleep(100 * 24 * 60 * 60 - 1);
  for (;;) {
  }
}

static int print_clock(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  printf("%ld ns\n", now.tv_sec * 1000000000 + now.tv_nsec);
  return 0;
}

int main(int argc, char** argv) {
  const char* what = argc > 1 ? argv[1] : "";
  if (strcmp(what, "illegal-instruction") == 0) {
    __asm__ volatile(".4byte 0xffffffff");
  } else if (strcmp(what, "wild-read") == 0) {
    return *wild;
  } else if (strcmp(what, "wild-write") == 0) {
    *wild = 1;
  } else if (strcmp(what, "abort") == 0) {
    abort();
  } else if (strcmp(what, "unknown-call") == 0) {
    return call_unknown_twice();
  } else if (strcmp(what, "exit") == 0 && argc > 2) {
    return atoi(argv[2]);
  } else if (strcmp(what, "loop") == 0) {
    for (;;) {
    }
  } else if (strcmp(what, "exhaust-memory") == 0) {
    return exhaust_memory();
  } else if (strcmp(what, "exhaust-mappings") == 0) {
    return exhaust_mappings();
  } else if (strcmp(what, "exhaust-time") == 0) {
    exhaust_time();
  } else if (strcmp(what, "clock") == 0) {
    return print_clock();
  }
  fputs(
      "usage: misbehave illegal-instruction | wild-read | wild-write | abort | unknown-call |\n"
      "                 exit CODE | loop | exhaust-memory | exhaust-mappings | exhaust-time | "
      "clock\n",
      stderr);
  return 2;
}

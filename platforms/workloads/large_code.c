// A machine whose 512 states are separate functions, which together outgrow the instruction cache.
// All but one move in a hundred stay within a group of 32, as large programs linger in a part.
#include "workload.h"

enum { states = 512, group = 32, words = 256, checked_moves = 1000 };

static uint64_t table[words];

static inline __attribute__((always_inline)) uint64_t mix(uint64_t value, unsigned salt) {
  value = (value ^ value >> (salt % 23 + 9)) * 0x2545f491 + table[salt % words];
  if ((value >> 40) % 16 == salt % 16) {
    table[value % words] += salt;
  }
  return value;
}

static inline __attribute__((always_inline)) uint64_t act(uint64_t value, unsigned state) {
  return mix(mix(mix(mix(value, state), 3 * state + 1), 5 * state + 2), 7 * state + 3);
}

// Apply a macro to every number of three octal digits.
// clang-format off
#define EIGHT(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define SIXTY_FOUR(f, n) EIGHT(f, n##0) EIGHT(f, n##1) EIGHT(f, n##2) EIGHT(f, n##3) \
                         EIGHT(f, n##4) EIGHT(f, n##5) EIGHT(f, n##6) EIGHT(f, n##7)
#define EVERY_STATE(f) SIXTY_FOUR(f, 00) SIXTY_FOUR(f, 01) SIXTY_FOUR(f, 02) SIXTY_FOUR(f, 03) \
                       SIXTY_FOUR(f, 04) SIXTY_FOUR(f, 05) SIXTY_FOUR(f, 06) SIXTY_FOUR(f, 07)
// clang-format on

#define DEFINE(n)                             \
  static uint64_t state_##n(uint64_t value) { \
    return act(value, n);                     \
  }
#define LIST(n) state_##n,

EVERY_STATE(DEFINE)
static uint64_t (*const actions[states])(uint64_t) = {EVERY_STATE(LIST)};

// With `compact`, one function does the work of all.
static uint64_t run(uint64_t random, uint64_t moves, int compact) {
  for (int i = 0; i < words; ++i) {
    table[i] = next_random(&random);
  }
  uint64_t value = 0;
  for (unsigned state = 0; moves != 0; --moves) {
    const uint64_t choice = next_random(&random);
    state ^= (choice >> 20) % (below(choice, 100) == 0 ? states : group);
    value = compact ? act(value, state) : actions[state](value);
  }
  return value;
}

int main(int argc, char** argv) {
  uint64_t moves = 250000;
  const uint64_t random =
      start_workload(argc, argv, (struct setting[]){{"count", &moves, 1, TIB, 1, "Moves"}, {0}});

  MEMGROVE_ROI_BEGIN();
  const uint64_t checksum = run(random, moves, 0);
  MEMGROVE_ROI_END();

  expect(run(random, checked_moves, 0) == run(random, checked_moves, 1),
         "a state does not do its work");
  return summarise(checksum, "%lu moves among %d states", moves, states);
}

// Quicksort through a comparison function: calls, returns and branches that cannot be foreseen.
#include "workload.h"

enum { keys = 2048, short_range = 8 };

typedef int (*order)(uint32_t, uint32_t);

static uint32_t table[keys];

static int ascending(uint32_t a, uint32_t b) {
  return a < b;
}

static int descending(uint32_t a, uint32_t b) {
  return a > b;
}

static void swap(uint32_t* a, uint32_t* b) {
  const uint32_t held = *a;
  *a = *b;
  *b = held;
}

static void insertion_sort(uint32_t* first, uint32_t* end, order before) {
  for (uint32_t* next = first + 1; next < end; ++next) {
    for (uint32_t* at = next; at > first && before(at[0], at[-1]); --at) {
      swap(at, at - 1);
    }
  }
}

static void quicksort(uint32_t* first, uint32_t* end, order before) {
  if (end - first <= short_range) {
    insertion_sort(first, end, before);
    return;
  }
  uint32_t* pivot = first;
  for (uint32_t* next = first + 1; next < end; ++next) {
    if (before(*next, *first)) {
      swap(++pivot, next);
    }
  }
  swap(first, pivot);
  quicksort(first, pivot, before);
  quicksort(pivot + 1, end, before);
}

int main(int argc, char** argv) {
  uint64_t rounds = 60;
  uint64_t random = start_workload(
      argc, argv, (struct setting[]){{"count", &rounds, 1, TIB, 1, "Sorts of 2,048 keys"}, {0}});

  uint64_t checksum = 0;
  MEMGROVE_ROI_BEGIN();
  for (uint64_t round = 0; round < rounds; ++round) {
    const order before = round % 2 == 0 ? ascending : descending;
    uint64_t missing = 0;
    for (int i = 0; i < keys; ++i) {
      missing += table[i] = next_random(&random) >> 32;
    }
    quicksort(table, table + keys, before);
    for (int i = 0; i < keys; ++i) {
      expect(i == 0 || !before(table[i], table[i - 1]), "the keys are out of order");
      missing -= table[i];
    }
    expect(missing == 0, "the keys have changed");
    checksum = checksum * 31 + table[keys / 2];
  }
  MEMGROVE_ROI_END();
  return summarise(checksum, "%lu sorts of %d keys", rounds, keys);
}

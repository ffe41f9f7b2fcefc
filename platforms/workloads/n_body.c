// Bodies under softened gravity, in leapfrog steps: double-precision products, roots and quotients.
#include <math.h>
#include <string.h>

#include "workload.h"

enum { count = 32, axes = 3 };

static const double softening = 0.25;
static const double step = 1.0 / 1024;

static struct body {
  double place[axes];
  double velocity[axes];
  double mass;
} bodies[count];

static double fraction(uint64_t* random) {
  return (double)(next_random(random) >> 11) * 0x1p-53;
}

static double separation(const struct body* a, const struct body* b, double* along) {
  double squared = softening;
  for (int axis = 0; axis < axes; ++axis) {
    along[axis] = b->place[axis] - a->place[axis];
    squared += along[axis] * along[axis];
  }
  return sqrt(squared);
}

static void drift(double time) {
  for (struct body* a = bodies; a < bodies + count; ++a) {
    for (int axis = 0; axis < axes; ++axis) {
      a->place[axis] += time * a->velocity[axis];
    }
  }
}

static void kick(double time) {
  for (struct body* a = bodies; a < bodies + count; ++a) {
    for (struct body* b = bodies; b < a; ++b) {
      double along[axes];
      const double distance = separation(a, b, along);
      const double pull = time / (distance * distance * distance);
      for (int axis = 0; axis < axes; ++axis) {
        a->velocity[axis] += along[axis] * pull * b->mass;
        b->velocity[axis] -= along[axis] * pull * a->mass;
      }
    }
  }
}

static double energy(void) {
  double sum = 0;
  for (const struct body* a = bodies; a < bodies + count; ++a) {
    for (int axis = 0; axis < axes; ++axis) {
      sum += a->mass * a->velocity[axis] * a->velocity[axis] / 2;
    }
    for (const struct body* b = bodies; b < a; ++b) {
      double along[axes];
      sum -= a->mass * b->mass / separation(a, b, along);
    }
  }
  return sum;
}

int main(int argc, char** argv) {
  uint64_t steps = 500;
  uint64_t random = start_workload(
      argc, argv, (struct setting[]){{"count", &steps, 1, UINT32_MAX, 1, "Steps"}, {0}});
  for (struct body* a = bodies; a < bodies + count; ++a) {
    for (int axis = 0; axis < axes; ++axis) {
      a->place[axis] = 4 * fraction(&random);
      a->velocity[axis] = fraction(&random) - 0.5;
    }
    a->mass = (1 + fraction(&random)) / count;
  }
  const double before = energy();

  MEMGROVE_ROI_BEGIN();
  for (uint64_t left = steps; left != 0; --left) {
    drift(step / 2);
    kick(step);
    drift(step / 2);
  }
  MEMGROVE_ROI_END();

  const double after = energy();
  expect(fabs(after - before) < 1e-4, "energy is not conserved");
  uint64_t checksum;
  memcpy(&checksum, &after, sizeof checksum);
  return summarise(checksum, "%lu steps of %d bodies", steps, count);
}

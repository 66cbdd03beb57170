#include "backend/report.h"

#include "backend/startup.h"
#include "base/error.h"
#include "base/launcher.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

/* There are fewer names of routines than this. */
enum { MOST_ROUTINES = 2048, MOST_LINES = 20 };

typedef struct routine_counts {
  const char *name;
  int64_t calls, waits, uploaded, downloaded;
} routine_counts;

typedef struct allocation {
  const void *memory;
  int64_t bytes;
} allocation;

bool reporting;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static routine_counts routines[MOST_ROUTINES];
static size_t routine_count;
static void *allocations; /* a tree of tsearch's */
static int64_t allocated_bytes, allocated_count, peak_bytes;

static int compare_names(const void *a, const void *b) {
  return strcmp(((const routine_counts *)a)->name, ((const routine_counts *)b)->name);
}

static void add_counts(routine_counts *total, const routine_counts *more) {
  total->calls += more->calls;
  total->waits += more->waits;
  total->uploaded += more->uploaded;
  total->downloaded += more->downloaded;
}

static void count(routine_counts more) {
  if (!call_is_open()) return;
  const routine_counts none = {call_name()};
  pthread_mutex_lock(&lock);
  add_counts(lsearch(&none, routines, &routine_count, sizeof *routines, compare_names), &more);
  pthread_mutex_unlock(&lock);
}

void report_call(void) {
  if (call_marks_first(MARK_COUNTED)) count((routine_counts){.calls = 1});
}

void report_wait(void) {
  if (call_marks_first(MARK_WAITED)) count((routine_counts){.waits = 1});
}

void report_transfer(bool from_host, bool to_host, int64_t bytes) {
  if (from_host != to_host)
    count((routine_counts){.uploaded = from_host ? bytes : 0, .downloaded = to_host ? bytes : 0});
}

/* ---- Memory ---- */

static int compare_addresses(const void *left, const void *right) {
  const uintptr_t a = (uintptr_t)((const allocation *)left)->memory,
                  b = (uintptr_t)((const allocation *)right)->memory;
  return (a > b) - (a < b);
}

void report_free(const void *memory) {
  pthread_mutex_lock(&lock);
  allocation **found = (allocation **)tfind(&(allocation){memory}, &allocations, compare_addresses);
  allocation *freed = found ? *found : NULL;
  if (freed) {
    allocated_bytes -= freed->bytes;
    allocated_count--;
    tdelete(freed, &allocations, compare_addresses);
  }
  pthread_mutex_unlock(&lock);
  free(freed);
}

void report_allocation(const void *memory, int64_t bytes) {
  report_free(memory); /* other code may have freed its last use */
  allocation *added = memory ? malloc(sizeof *added) : NULL;
  if (!added) return;
  *added = (allocation){memory, bytes};
  pthread_mutex_lock(&lock);
  tsearch(added, &allocations, compare_addresses);
  allocated_count++;
  allocated_bytes += bytes;
  peak_bytes = larger(peak_bytes, allocated_bytes);
  pthread_mutex_unlock(&lock);
}

/* ---- The table ---- */

static int most_waits_first(const void *left, const void *right) {
  const routine_counts *a = left, *b = right;
  if (a->waits != b->waits) return a->waits < b->waits ? 1 : -1;
  return a->calls != b->calls ? (a->calls < b->calls ? 1 : -1) : compare_names(a, b);
}

static void print_line(const routine_counts *line) {
  fprintf(stderr, "%s%-28s %10" PRId64 " %10" PRId64 " %15" PRId64 " %15" PRId64 "\n",
          cushim_core_line_prefix(), line->name, line->calls, line->waits, line->uploaded,
          line->downloaded);
}

static void print_report(void) {
  if (!backend_is_usable()) return; /* a forked child has its parent's counts */
  routine_counts others = {"the others"}, total = {"total"};
  pthread_mutex_lock(&lock);
  qsort(routines, routine_count, sizeof *routines, most_waits_first);
  fprintf(stderr, "%s%-28s %10s %10s %15s %15s\n", cushim_core_line_prefix(), "routine", "calls",
          "waits", "bytes up", "bytes down");
  for (size_t i = 0; i < routine_count; i++) {
    add_counts(&total, &routines[i]);
    if (i < MOST_LINES)
      print_line(&routines[i]);
    else
      add_counts(&others, &routines[i]);
  }
  if (others.calls) print_line(&others);
  print_line(&total);
  fprintf(stderr,
          "%sdevice memory: %" PRId64 " bytes at the peak; %" PRId64 " bytes in %" PRId64
          " arrays at the end\n",
          cushim_core_line_prefix(), peak_bytes, allocated_bytes, allocated_count);
  pthread_mutex_unlock(&lock);
}

void report_start(void) {
  reporting = switch_is_on("CUSHIM_REPORT");
  if (reporting) atexit(print_report);
}

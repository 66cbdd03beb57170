#include "common/fault.h"

#include "front_end.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

_Atomic uint64_t watched_granules[WATCHED_WORDS];

static const char *prefix;
static struct sigaction previous;
static pthread_once_t installed = PTHREAD_ONCE_INIT;

bool is_device_address(const void *address) {
  return fault_is_watched(address) && !cushim_core_address_is_readable(address);
}

static void explain(const void *address) {
  char line[] =
      "host code touched device memory at 0x????????????????. Fortran's own = and operators, "
      "intrinsics such as sum, I/O and host libraries such as LAPACK all run on the host: download "
      "the array first, with cudaMemcpy or host = object, or use a call that runs on the device, "
      "such as cushim_axpy or device_dot, or write .dev.x with module cushim_arrays. If the "
      "statement only passes the array, the compiler has "
      "packed it: declare the pointer contiguous, pass a(i:,j) for a(i:,j:), and pass z(1)%im with "
      "an increment of 2 for z%im\n";
  char *digits = strchr(line, '?');
  for (int i = 0; i < 16; i++)
    digits[i] = "0123456789abcdef"[(uintptr_t)address >> (60 - 4 * i) & 15];
  char whole[sizeof line + 64];
  const char *end = stpcpy(stpcpy(whole, prefix), line);
  const ssize_t written = write(STDERR_FILENO, whole, end - whole);
  (void)written;
}

static void on_fault(int number, siginfo_t *info, void *machine_state) {
  const int saved_errno = errno;
  const bool from_access = info->si_code > 0;
  if (from_access && fault_is_watched(info->si_addr)) explain(info->si_addr);
  if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
    sigaction(number, &previous, NULL);
    if (!from_access) raise(number); /* an access faults again by itself */
  } else if (previous.sa_flags & SA_SIGINFO) {
    previous.sa_sigaction(number, info, machine_state);
  } else {
    previous.sa_handler(number);
  }
  errno = saved_errno;
}

/* The previous handler keeps the mask and the flags that it asked for. */
static void install(void) {
  prefix = cushim_core_line_prefix();
  sigaction(SIGSEGV, NULL, &previous);
  struct sigaction action = previous;
  action.sa_sigaction = on_fault;
  action.sa_flags |= SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGSEGV, &action, NULL);
}

void fault_watch(const void *device_memory, int64_t bytes) {
  pthread_once(&installed, install);
  const uintptr_t start = (uintptr_t)device_memory, last = (start + bytes - 1) >> GRANULE_SHIFT;
  for (uintptr_t granule = start >> GRANULE_SHIFT; granule <= last; granule++)
    if (!fault_is_watched((const void *)(granule << GRANULE_SHIFT)))
      watched_granules[granule / 64 % WATCHED_WORDS] |= UINT64_C(1) << granule % 64;
}

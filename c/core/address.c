#include "core/address.h"

#include <errno.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096, REMEMBERED_PAGES = 64, KERNEL_SIGSET_BYTES = 8 };

/* Linux reads the new signal mask before it rejects the invalid operation, and changes nothing. */
bool cushim_core_address_is_readable(const void *address) {
  const uintptr_t word = (uintptr_t)address & ~(uintptr_t)(KERNEL_SIGSET_BYTES - 1);
  if (word == 0) return false;
  syscall(SYS_rt_sigprocmask, -1, word, NULL, KERNEL_SIGSET_BYTES);
  return errno != EFAULT;
}

bool address_was_readable(const void *address) {
  static _Thread_local uintptr_t pages[REMEMBERED_PAGES];
  const uintptr_t page = (uintptr_t)address / SMALLEST_PAGE + 1;
  if (pages[page % REMEMBERED_PAGES] == page) return true;
  if (!cushim_core_address_is_readable(address)) return false;
  pages[page % REMEMBERED_PAGES] = page;
  return true;
}

#ifndef CUSHIM_BACKEND_RESULT_ADDRESS_H
#define CUSHIM_BACKEND_RESULT_ADDRESS_H

#include "backend/program.h"

#include <string.h>

enum { MAILBOX_WORDS = 4 };

/* Where a reduction leaves its value: at a device address, or in a mailbox that the host polls. */
typedef struct result_address {
  void *device;
  volatile uint64_t *mailbox;
  uint32_t tag;
  int bytes;
} result_address;

/* Each mailbox word carries 4 bytes of the value beside the call's tag, so it needs no fence. */
static inline HOST_AND_DEVICE void result_deliver(result_address to, const uint32_t *words) {
  for (int i = 0; i < MAILBOX_WORDS && i < to.bytes / 4; i++) {
    if (to.mailbox)
      to.mailbox[i] = (uint64_t)to.tag << 32 | words[i];
    else
      ((uint32_t *)to.device)[i] = words[i];
  }
}

static inline HOST_AND_DEVICE void result_deliver_number(result_address to, int type,
                                                         wide_number value) {
  uint32_t words[MAILBOX_WORDS] = {0};
  if (type == TYPE_R4 || type == TYPE_C4) {
    const float singles[2] = {(float)value.re, (float)value.im};
    memcpy(words, singles, sizeof singles);
  } else {
    memcpy(words, &value, sizeof value);
  }
  result_deliver(to, words);
}

#endif

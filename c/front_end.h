/* What the Fortran library uses of the C library. Of the functions in these headers it can call
 * only the inline ones, and those marked CUSHIM_API. */
#ifndef CUSHIM_FRONT_END_H
#define CUSHIM_FRONT_END_H

#include "backend/api_call.h"
#include "backend/fused.h"
#include "backend/pointer_info.h"
#include "base/address.h"
#include "base/array.h"
#include "base/blas_option.h"
#include "base/error.h"
#include "base/launcher.h"
#include "base/layout.h"
#include "base/spinlock.h"
#include "cpu/host_blas.h"
#include "expr/expression.h"
#include "formula/builders.h"
#include "formula/shape_text.h"
#include "formula/store.h"
#include "memory/pool.h"
#include "order/capture.h"
#include "runtime/external_access.h"
#include "runtime/handle.h"
#include "runtime/host_call.h"
#include "runtime/managed_hints.h"
#include "transfer/fill.h"
#include "transfer/peer_copy.h"
#include "transfer/transfer.h"

#endif

/* billow-vdb.so, which holds all that uses OpenVDB. */
#ifndef BW_VDB_H
#define BW_VDB_H

#ifdef __cplusplus
extern "C" {
#endif

#include "sim/geometry.h"

/* As bw_read_volume. */
typedef bw_status bw_vdb_read_fn(const char *path, bw_model *model, bw_error *error);
bw_vdb_read_fn bw_vdb_read;

#ifdef __cplusplus
}
#endif

#endif

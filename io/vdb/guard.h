/* What the module's C++ files share. */
#ifndef BW_VDB_GUARD_H
#define BW_VDB_GUARD_H

#include "io/vdb/vdb.h"

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <cstdio>
#include <fstream>
#include <stdexcept>

bw_status bw_vdb_read_volume(const char *path, bw_model *model, bw_error *error);
bw_status bw_vdb_describe_frame(const char *path, bw_vdb_frame *f, bw_error *error);
bw_status bw_vdb_read_frame(const char *path, const bw_vdb_frame *f, int first, int end, const bw_vdb_fields *fields,
                            bw_error *error);

inline openvdb::Coord cell_of(const bw_vdb_frame &f, openvdb::Coord voxel) {
    return f.options.z_up ? openvdb::Coord(voxel.x(), voxel.z(), f.grid.cells[2] - 1 - voxel.y()) : voxel;
}

inline openvdb::GridPtrVecPtr read_grids(const char *path) {
    /* OpenVDB's own File would take whatever lies past the end of a file that was cut short. */
    std::ifstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    try {
        return openvdb::io::Stream(file, false).getGrids();
    } catch (const std::bad_alloc &) {
        throw std::domain_error("the file is broken, or too big for the memory");
    }
}

/* Runs a reader, and turns what it throws into a message. */
template <typename Work> bw_status guarded(bw_error *error, Work work) {
    auto refuse = [error](bw_status status, const char *problem, const char *detail) {
        std::snprintf(error->message, sizeof error->message, "%s%s", problem, detail);
        return error->status = status;
    };
    try {
        openvdb::initialize();
        work();
        return BW_OK;
    } catch (const std::domain_error &problem) {
        return refuse(BW_ERROR_INPUT, problem.what(), "");
    } catch (const std::ios::failure &) {
        return refuse(BW_ERROR_INPUT, "the file is broken or cut short", "");
    } catch (const std::bad_alloc &) {
        return refuse(BW_ERROR_DEVICE, "out of memory", "");
    } catch (const std::exception &problem) {
        return refuse(BW_ERROR_INPUT, "the file is broken: ", problem.what());
    }
}

#endif

/* Writes the files of a cache. */
#include "io/vdb/guard.h"
#include "sim/hash.h"

#include <openvdb/io/GridDescriptor.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cinttypes>
#include <cmath>
#include <ext/stdio_sync_filebuf.h>
#include <memory>
#include <vector>

namespace {

using openvdb::Coord;
using openvdb::FloatGrid;
using openvdb::Vec3d;
using openvdb::Vec3s;
using openvdb::Vec3SGrid;

template <typename Vector> Vector turned(const bw_vdb_frame &f, Vector v) {
    return f.options.z_up ? Vector(v[0], -v[2], v[1]) : v;
}

Coord voxels_of(const bw_vdb_frame &f) {
    const int *n = f.grid.cells;
    return f.options.z_up ? Coord(n[0], n[2], n[1]) : Coord(n[0], n[1], n[2]);
}

openvdb::math::Transform::Ptr transform_of(const bw_vdb_frame &f) {
    auto transform = openvdb::math::Transform::createLinearTransform(f.grid.cell_size);
    transform->postTranslate(
        turned(f, Vec3d(f.grid.origin) + (cell_of(f, Coord(0)).asVec3d() + 0.5) * f.grid.cell_size));
    return transform;
}

/* Where a leaf's voxels lie in a dense array that has an extra layer of faces across `face`. */
struct Walk {
    ptrdiff_t start, strides[3];

    Walk(const bw_vdb_frame &f, Coord low, int face = -1) {
        const ptrdiff_t row = f.grid.cells[0] + (face == 0), plane = row * (f.grid.cells[1] + (face == 1));
        const Coord cell = cell_of(f, low);
        start = cell.x() + cell.y() * row + cell.z() * plane;
        strides[0] = face < 0 ? 0 : face == 0 ? 1 : face == 1 ? row : plane;
        strides[1] = f.options.z_up ? -plane : row;
        strides[2] = f.options.z_up ? row : plane;
    }
};

constexpr int SIDE = FloatGrid::TreeType::LeafNodeType::DIM;

/* In the order of the dense arrays, which is the reverse of a leaf's. */
struct Block {
    float at[SIDE][SIDE][SIDE];

    void clear(float value) { std::fill_n(&at[0][0][0], SIDE * SIDE * SIDE, value); }

    /* The mean of each cell's two faces, or of its centre and itself. */
    void gather(const float *values, Walk walk, Coord size, float sign = 1) {
        for (int z = 0; z < size.z(); z++)
            for (int y = 0; y < size.y(); y++) {
                const float *row = values + walk.start + y * walk.strides[1] + z * walk.strides[2];
                const float *next = row + walk.strides[0];
                /* With a constant count the compiler takes a row at once. */
                for (int x = 0; x < SIDE && size.x() == SIDE; x++)
                    at[z][y][x] = (row[x] + next[x]) * (0.5f * sign);
                for (int x = 0; x < size.x() && size.x() < SIDE; x++)
                    at[z][y][x] = (row[x] + next[x]) * (0.5f * sign);
            }
    }

    void widen(const Block &other) {
        for (int k = 0; k < SIDE * SIDE * SIDE; k++)
            (&at[0][0][0])[k] = std::max((&at[0][0][0])[k], std::abs((&other.at[0][0][0])[k]));
    }
};

float value_in(const Block *blocks, int x, int y, int z, float) { return blocks[0].at[z][y][x]; }
Vec3s value_in(const Block *blocks, int x, int y, int z, Vec3s) {
    return {blocks[0].at[z][y][x], blocks[1].at[z][y][x], blocks[2].at[z][y][x]};
}

/* A thread keeps the leaves of its last frame, since fresh pages cost more than filling them. */
template <typename Leaf> struct Spares {
    std::vector<std::unique_ptr<Leaf>> leaves;
    std::atomic<ptrdiff_t> left = 0;

    static Spares &own() {
        thread_local Spares spares;
        return spares;
    }

    /* From any thread. */
    std::unique_ptr<Leaf> take() {
        const ptrdiff_t k = --left;
        return k >= 0 ? std::move(leaves[k]) : std::make_unique<Leaf>();
    }

    template <typename Tree> void strip(Tree &tree) {
        std::vector<Leaf *> stolen;
        leaves.resize(std::max<ptrdiff_t>(left, 0));
        leaves.reserve(leaves.size() + tree.leafCount());
        stolen.reserve(tree.leafCount());
        tree.stealNodes(stolen);
        for (Leaf *leaf : stolen)
            leaves.emplace_back(leaf);
        left = static_cast<ptrdiff_t>(leaves.size());
    }
};

/* Voxels are active where `weights` exceeds `least`. */
template <typename Leaf>
std::unique_ptr<Leaf> make_leaf(Spares<Leaf> &spares, Coord low, const Block *blocks, const Block &weights, float least,
                                typename Leaf::ValueType background) {
    int active = 0;
    for (int k = 0; k < SIDE * SIDE * SIDE; k++)
        active += (&weights.at[0][0][0])[k] > least;
    if (active == 0)
        return nullptr;
    auto leaf = spares.take();
    leaf->setOrigin(low);
    auto *value = leaf->buffer().data();
    if (active == SIDE * SIDE * SIDE) {
        leaf->setValuesOn();
        for (int x = 0; x < SIDE; x++)
            for (int y = 0; y < SIDE; y++)
                for (int z = 0; z < SIDE; z++)
                    *value++ = value_in(blocks, x, y, z, background);
        return leaf;
    }
    for (int x = 0; x < SIDE; x++) {
        uint64_t mask = 0;
        for (int k = 0; k < SIDE * SIDE; k++) {
            const bool is_on = weights.at[k % SIDE][k / SIDE][x] > least;
            *value++ = is_on ? value_in(blocks, x, k / SIDE, k % SIDE, background) : background;
            mask |= static_cast<uint64_t>(is_on) << k;
        }
        leaf->getValueMask().template getWord<uint64_t>(x) = mask;
    }
    return leaf;
}

/* `gather(low, size, blocks, weights)` fills in one leaf's worth. Each task makes one layer of leaves. */
template <typename Grid, typename Gather>
typename Grid::Ptr make_grid(const bw_vdb_frame &f, const char *name, typename Grid::ValueType background,
                             Gather gather) {
    using Leaf = typename Grid::TreeType::LeafNodeType;
    const Coord size = voxels_of(f);
    std::vector<std::vector<std::unique_ptr<Leaf>>> layers((size.z() + SIDE - 1) / SIDE);
    auto &spares = Spares<Leaf>::own();
    tbb::parallel_for(0, static_cast<int>(layers.size()), [&](int layer) {
        Block blocks[3], weights;
        for (Coord low(0, 0, layer * SIDE); low.y() < size.y(); low.y() += SIDE)
            for (low.x() = 0; low.x() < size.x(); low.x() += SIDE) {
                const Coord part = Coord::minComponent(Coord(SIDE), size - low);
                for (int k = 0; k < 3 && part != Coord(SIDE); k++)
                    blocks[k].clear(0);
                weights.clear(0);
                if (gather(low, part, blocks, weights))
                    if (auto leaf = make_leaf(spares, low, blocks, weights, static_cast<float>(f.options.threshold),
                                              background))
                        layers[layer].push_back(std::move(leaf));
            }
    });
    typename Grid::Ptr grid = Grid::create(background);
    for (auto &layer : layers)
        for (auto &leaf : layer) {
            grid->tree().addLeaf(leaf.get());
            (void)leaf.release(); /* only now, since the tree does not take it if that throws */
        }
    grid->setName(name);
    grid->setTransform(transform_of(f));
    grid->setSaveFloatAsHalf(f.options.half);
    return grid;
}

Vec3SGrid::Ptr make_velocity(const bw_vdb_frame &f, const bw_vdb_fields &fields,
                             const std::vector<FloatGrid::Ptr> &fogs) {
    auto grid = make_grid<Vec3SGrid>(f, "vel", Vec3s(0), [&](Coord low, Coord size, Block *blocks, Block &weights) {
        auto covers = [low](const FloatGrid::Ptr &fog) { return fog->tree().probeConstLeaf(low) != nullptr; };
        if (f.options.clip_velocity && std::none_of(fogs.begin(), fogs.end(), covers))
            return false;
        for (int k = 0; k < 3; k++) {
            const int face = f.options.z_up && k > 0 ? 3 - k : k;
            blocks[k].gather(fields.of[BW_FIELD_U + face], Walk(f, low, face), size, f.options.z_up && k == 1 ? -1 : 1);
            weights.widen(blocks[k]);
        }
        return true;
    });
    grid->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
    grid->setIsInWorldSpace(true);
    return grid;
}

openvdb::GridPtrVec make_grids(const bw_vdb_frame &f, const bw_vdb_fields &fields) {
    std::vector<FloatGrid::Ptr> fogs;
    for (auto [field, name] : {std::pair(BW_FIELD_DENSITY, "density"), std::pair(BW_FIELD_TEMPERATURE, "temperature"),
                               std::pair(BW_FIELD_FLAME, "flame")}) {
        const float *values = fields.of[field];
        fogs.push_back(make_grid<FloatGrid>(f, name, 0, [&](Coord low, Coord size, Block *blocks, Block &weights) {
            if (values) {
                blocks->gather(values, Walk(f, low), size);
                weights.widen(*blocks);
            }
            return values != nullptr;
        }));
        fogs.back()->setGridClass(openvdb::GRID_FOG_VOLUME);
    }
    openvdb::GridPtrVec grids(fogs.begin(), fogs.end());
    grids.push_back(make_velocity(f, fields, fogs));
    if (fields.of[BW_FIELD_RED])
        grids.push_back(
            make_grid<Vec3SGrid>(f, "color", Vec3s(1), [&](Coord low, Coord size, Block *blocks, Block &weights) {
                if (!fogs[0]->tree().probeConstLeaf(low))
                    return false;
                for (int k = 0; k < 3; k++)
                    blocks[k].gather(fields.of[BW_FIELD_RED + k], Walk(f, low), size);
                weights.gather(fields.of[BW_FIELD_DENSITY], Walk(f, low), size);
                return true;
            }));
    return grids;
}

openvdb::MetaMap metadata_of(const bw_vdb_frame &f) {
    openvdb::MetaMap map;
    map.insertMeta("creator", openvdb::StringMetadata("Billow"));
    map.insertMeta("frame", openvdb::Int32Metadata(f.frame));
    map.insertMeta("time", openvdb::DoubleMetadata(f.time));
    map.insertMeta("fps", openvdb::DoubleMetadata(f.fps));
    map.insertMeta("units", openvdb::StringMetadata("m"));
    map.insertMeta("up_axis", openvdb::StringMetadata(f.options.z_up ? "Z" : "Y"));
    map.insertMeta("billow_format", openvdb::Int32Metadata(1));
    map.insertMeta("billow_run", openvdb::Int64Metadata(static_cast<int64_t>(f.run)));
    map.insertMeta("billow_cells", openvdb::Vec3IMetadata(openvdb::Vec3i(f.grid.cells)));
    map.insertMeta("billow_cell_size", openvdb::DoubleMetadata(f.grid.cell_size));
    map.insertMeta("billow_origin", openvdb::Vec3DMetadata(Vec3d(f.grid.origin)));
    return map;
}

/* OpenVDB's File ignores a failed write, and its Stream leaves out the offsets by which readers skip grids. Both
 * compress everything twice, for a table that only speeds up loading on demand. */
struct Writer : openvdb::io::Archive {
    void write_all(std::ostream &file, const openvdb::GridPtrVec &grids, const openvdb::MetaMap &metadata) {
        writeHeader(file, true);
        metadata.writeMeta(file);
        const auto count = static_cast<int32_t>(grids.size());
        file.write(reinterpret_cast<const char *>(&count), sizeof count);
        for (const auto &grid : grids) {
            grid->insertMeta(metadata);
            grid->addStatsMetadata();
            /* Air moves everywhere, so picking out the active voxels would only copy them. */
            setCompression(DEFAULT_COMPRESSION_FLAGS &
                           ~(grid->getName() == "vel" ? openvdb::io::COMPRESS_ACTIVE_MASK : 0));
            write_one(file, *grid);
        }
    }

    /* Flushing first reports a failed write, which tellp would hide. */
    void write_one(std::ostream &file, const openvdb::GridBase &grid) const {
        openvdb::io::GridDescriptor places(grid.getName(), grid.type(), grid.saveFloatAsHalf());
        places.writeHeader(file);
        const std::streampos table = file.flush().tellp();
        places.writeStreamPos(file);
        places.setGridPos(file.flush().tellp());
        setGridCompression(file, grid);
        grid.writeMeta(file);
        grid.writeTransform(file);
        grid.writeTopology(file);
        places.setBlockPos(file.flush().tellp());
        grid.writeBuffers(file);
        places.setEndPos(file.flush().tellp());
        places.writeStreamPos(file.seekp(table));
        places.seekToEnd(file);
    }
};

int write_frame(const char *path, const bw_vdb_frame *f, const bw_vdb_fields *fields, void (*release)(void *),
                void *user) {
    try {
        openvdb::initialize();
        const openvdb::GridPtrVec grids = make_grids(*f, *fields);
        release(user);
        /* An ofstream would make a system call for each leaf. It would also truncate the new file, which ext4 then
         * sends to the disk on closing. */
        std::vector<char> buffer(1 << 20);
        const std::unique_ptr<FILE, int (*)(FILE *)> stream(std::fopen(path, "r+be"), std::fclose);
        if (!stream || std::setvbuf(stream.get(), buffer.data(), _IOFBF, buffer.size()) != 0)
            return errno;
        __gnu_cxx::stdio_sync_filebuf<char> adapter(stream.get());
        std::ostream file(&adapter);
        file.exceptions(std::ios::failbit | std::ios::badbit);
        errno = 0;
        Writer().write_all(file, grids, metadata_of(*f));
        /* The header's UUID is random, and would make two runs of one scene differ. */
        const uint64_t low = bw_hash(f->run, f->frame), high = bw_hash(low, 0), uuid_offset = 21;
        char uuid[40];
        std::snprintf(uuid, sizeof uuid, "%08" PRIx64 "-%04" PRIx64 "-8000-8000-%012" PRIx64, high >> 32, high & 0xffff,
                      low >> 16);
        file.seekp(uuid_offset) << uuid << std::flush;
        for (const auto &grid : grids)
            grid->apply<openvdb::TypeList<FloatGrid, Vec3SGrid>>([](auto &typed) {
                Spares<typename std::decay_t<decltype(typed.tree())>::LeafNodeType>::own().strip(typed.tree());
            });
        return 0;
    } catch (const std::bad_alloc &) {
        return ENOMEM;
    } catch (const std::exception &) {
        return errno ? errno : EIO;
    }
}

} // namespace

const bw_vdb_module bw_vdb = {bw_vdb_read_volume, write_frame, bw_vdb_describe_frame, bw_vdb_read_frame};

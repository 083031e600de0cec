"""The bytes of mesh files, from vertices and faces that count from 0."""

import base64
import json
import struct

import numpy as np


def rows(pattern, values):
    return "".join(pattern % " ".join(map(str, row)) for row in values)


def obj(vertices, faces):
    return (rows("v %s\n", vertices) + rows("f %s\n", ([index + 1 for index in face] for face in faces))).encode()


def stl_text(vertices, faces):
    facets = (f"facet normal 0 0 0\nouter loop\n{rows('vertex %s' + chr(10), vertices[face])}" for face in faces)
    return ("solid shape\n" + "".join(f"{facet}endloop\nendfacet\n" for facet in facets) + "endsolid shape\n").encode()


def stl_binary(vertices, faces):
    """Its header starts as a text file's does, which many programs allow."""
    facets = (struct.pack("<12fH", 0, 0, 0, *vertices[face].flat, 0) for face in faces)
    return struct.pack("<80sI", b"solid shape", len(faces)) + b"".join(facets)


def ply_header(encoding, vertices, faces):
    lines = [
        "ply",
        f"format {encoding} 1.0",
        f"element vertex {len(vertices)}",
        *(f"property float {n}" for n in "xyz"),
    ]
    lines += [f"element face {len(faces)}", "property list uchar int vertex_indices"] if len(faces) else []
    return "\n".join([*lines, "end_header\n"]).encode()


def ply_text(vertices, faces):
    body = rows("%s\n", vertices) + rows("%s\n", ([len(face), *face] for face in faces))
    return ply_header("ascii", vertices, faces) + body.encode()


def ply_binary(vertices, faces):
    lists = b"".join(struct.pack(f"<B{len(face)}i", len(face), *face) for face in faces)
    return ply_header("binary_little_endian", vertices, faces) + vertices.astype("<f4").tobytes() + lists


def gltf_buffer(vertices, faces):
    return vertices.astype("<f4").tobytes() + np.asarray(faces, "<u4").tobytes()


def gltf_document(vertices, faces, buffer, nodes):
    """The first node is the root."""
    split, size = 12 * len(vertices), len(gltf_buffer(vertices, faces))
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes or [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(vertices)},
            {"bufferView": 1, "componentType": 5125, "type": "SCALAR", "count": 3 * len(faces)},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": split},
            {"buffer": 0, "byteOffset": split, "byteLength": size - split},
        ],
        "buffers": [{"byteLength": size, **buffer}],
    }
    return json.dumps(document, indent=1).encode()


def gltf(vertices, faces, nodes=None, uri=None):
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(gltf_buffer(vertices, faces)).decode()
    return gltf_document(vertices, faces, {"uri": uri}, nodes)


def glb(vertices, faces, nodes=None):
    text, data = gltf_document(vertices, faces, {}, nodes), gltf_buffer(vertices, faces)
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


TEXT = {"text.obj": obj, "text.stl": stl_text, "text.ply": ply_text, "text.gltf": gltf}
ALL = TEXT | {"binary.stl": stl_binary, "binary.ply": ply_binary, "binary.glb": glb}

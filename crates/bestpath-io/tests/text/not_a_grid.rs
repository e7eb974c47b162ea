//! Files that hold something else.

use super::*;

#[test]
fn a_file_that_is_not_a_grid_is_named() {
    let files = [
        (
            "image: room.pgm\nresolution: 0.05\norigin: [-1.0, -1.0, 0.0]\nnegate: 0\n",
            "ROS map, not a grid; give the image that it names, \"room.pgm\"",
        ),
        (
            "---\r\nfree_thresh: 0.2\r\nimage: 'a.png'\r\norigin:\r\n- 0\r\n- 0\r\nresolution: 1\r\n",
            "\"a.png\"",
        ),
        (
            "version 1\n0\tarena.map\t49\t49\t1\t11\t1\t12\t1\n",
            "scenario (.scen), not a grid; give the map that it names, \"arena.map\"",
        ),
        ("<?xml version=\"1.0\"?>\n<map tilewidth=\"8\">\n<data>\n1,2,\n3,4\n</data></map>", ".tmx"),
        ("{ \"height\":2,\n \"infinite\":false,\n \"layers\":[\n{\"data\":[1, 2,\n3, 4]}]}", ".tmj"),
        ("{\"type\": \"LineString\", \"coordinates\": [[1, 2], [3, 4]]}", "GeoJSON"),
        ("{\"status\": \"optimal\", \"total\": 4, \"path\": [[0, 1], [1, 0]]}", "a result of bestpath"),
        ("row,col,value\n0,0,3\n0,1,1\n", "a path"),
        ("[\n {\n \"a\": 1,\n \"b\": 2\n }\n]", "JSON without a list of rows"),
        ("rate: 10 # 5 or more\ndepth: 3\n", "settings"),
        ("[robot]\nrate = 10\nname = \"a, b\"\n", "settings"),
        ("<html><pre>\n1 2\n3 4\n</pre></html>", "HTML"),
        ("<gpx version=\"1.1\">", "GPX"),
        ("<PAMDataset>\n</PAMDataset>", ".aux.xml"),
        ("GEOGCS[\"WGS 84\"]", ".prj"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 1 5\n2 3 7\n", "Matrix Market"),
        ("ply\nformat ascii 1.0\nend_header\n1 2 3\n4 5 6\n", "PLY"),
        ("# .PCD v0.7\nDATA ascii\n1 2 3\n4 5 6\n", "PCD"),
        ("v 1 2 3\nv 4 5 6\nv 7 8 9\nf 1 2 3\n", "OBJ"),
        ("p sp 3 2\na 1 2 5\na 2 3 7\n", "DIMACS"),
        ("voxel 3 3 3\n0 1 2\n1 1 1\n", ".3dmap"),
        ("NROWS 2\nNCOLS 3\nNBITS 16\n", ".hdr"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "Git LFS"),
    ];
    for flags in ["", "header=yes", "header=yes labels=yes"] {
        for (text, words) in files {
            let error = shown(text, flags);
            assert!(error.contains("not a grid") && error.contains(words), "{text:?} {flags}: {error}");
        }
    }
    let lookalikes = [
        "<Table 1>\n5 2\n3 4\n",
        "a: 5 2\nb: 3 4\n",
        "image: lake.png\nunit: m\n5 2\n3 4\n",
        "version 1\n5,2\n3,4\n",
        "{\"type\": \"costs\", \"data\": [[5, 2], [3, 4]]}",
        "P1 P2\n5 2\n3 4\n",
        "P1 5 2\nP2 3 4\n",
    ];
    expect(lookalikes.map(|text| (text, "", "5 2 / 3 4")));
    expect([("a: 5\nb: 7\n", "format=text", "5 / 7"), ("P1\n5\n7\n", "format=text", "5 / 7")]);
}

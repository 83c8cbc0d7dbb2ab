// Tables of numbers travel as pictures of 256 texels a row.
vec4 record(sampler2D table, int texel) {
    return texelFetch(table, ivec2(texel & 255, texel >> 8), 0);
}

// Four numbers from 0 to 1 for a cell.
vec4 chance(ivec2 cell) {
    uvec2 bits = uvec2(cell + 400000) * uvec2(1597334673u, 3812015801u);
    uint mixed = (bits.x ^ bits.y ^ (bits.x >> 15)) * 1597334673u;
    mixed = (mixed ^ (mixed >> 16)) * 2246822519u;
    return vec4((uvec4(mixed) >> uvec4(0u, 8u, 16u, 24u)) & 255u) / 255.0;
}

// A tuft of whatever grows in one cell of a grid. It shrinks into the ground far away.
#include "land_use.glsl"
uniform sampler2D heights;  // and the distance from the track
uniform vec4 cards;    // their tile's offset, and the first one's number
uniform vec3 layer;    // the grid's spacing, and from and up to what distance it shows
uniform ivec4 window;  // the first cell, and how many there are each way
out vec3 position;
out vec3 uv;  // and how far up the card
flat out vec3 leaves;
flat out vec3 tips;
flat out vec3 normal;
const float WEEDS = 0.0, GRASS = 1.0, MAIZE = 3.0, FLOWERS = 7.0;

// As the ground's triangles have it: height, distance from the track, and slope.
vec4 ground_at(vec2 on_tile) {
    float spacing = 512.0 / float(textureSize(heights, 0).x - 3);
    vec2 place = (on_tile + 256.0) / spacing + 1.0, share = fract(place);
    ivec2 cell = ivec2(place);
    bool is_east = share.x > share.y;
    vec2 first = texelFetch(heights, cell, 0).xy, last = texelFetch(heights, cell + 1, 0).xy;
    vec2 third = texelFetch(heights, cell + (is_east ? ivec2(1, 0) : ivec2(0, 1)), 0).xy;
    vec2 slope = vec2(third.x - first.x, last.x - third.x) / spacing;
    float far = max(share.x, share.y), near = min(share.x, share.y);
    return vec4(first * (1.0 - far) + third * (far - near) + last * near, is_east ? slope : slope.yx);
}

void main() {
    int number = int(cards.w) + (gl_VertexID >> 2);
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    // Cells are taken away from the camera, so that near cards hide far ones early.
    ivec2 cell = ivec2(number % window.z, number / window.z);
    cell = window.xy + ivec2(mix(vec2(cell), vec2(window.zw - 1 - cell), step(0.0, camera_back.xz)));
    vec4 luck = chance(cell + ivec2(tile_centre));
    vec2 on_tile = (vec2(cell) + luck.xy) * layer.x;

    vec4 use = textureLod(cover, on_map(on_tile), 0.0);
    Crop crop = crop_at(on_map(on_tile));
    bool is_sown = use.r > 0.75, is_in_rows = is_sown && crop.rows > 0.45;
    float across = dot(on_tile + tile_centre, crop.across);
    if (is_in_rows) on_tile += crop.across * (round(across / crop.rows) * crop.rows - across);
    vec4 ground = ground_at(on_tile);
    vec3 foot = vec3(on_tile.x, ground.x, on_tile.y) + cards.xyz;
    vec2 place = foot.xz + wrapped_eye.xz;
    vec4 broad = broad_noise(place), patches = textureLod(noise, patch_place(place), 0.0);
    normal = normalize(vec3(-ground.z, 1.0, -ground.w));

    float rank = smoothstep(0.35, 0.7, patches.b + 0.5 * (luck.z - 0.5));
    float bloom = smoothstep(115.0, 140.0, day_of_year) * fading(230.0, 270.0, day_of_year);
    float herb = rank < 0.4 ? GRASS : luck.w < 0.5 * bloom * smoothstep(0.45, 0.65, patches.a) ? FLOWERS : WEEDS;
    float height = (0.22 + 0.6 * rank) * (1.0 - 0.45 * winter) * (1.0 - 0.6 * use.g) * smoothstep(2.9, 6.0, ground.y + luck.w);
    leaves = rough_grass(broad, patches) * (1.0 - 0.45 * use.g);
    tips = herb != FLOWERS ? mix(leaves, vec3(0.24, 0.21, 0.1), 0.6) : patches.g > 0.5 ? vec3(0.6, 0.6, 0.52) : patches.g > 0.4 ? vec3(0.6, 0.45, 0.03) : vec3(0.3, 0.12, 0.36);
    if (is_sown) {
        herb = crop.herb;
        height = crop.height * (0.92 + 0.22 * luck.z) * step(0.5 * crop.tramlines, abs(to_tramline(across)));
        leaves = mix(leaves, crop.leaves * vigour(broad, patches), crop.rows > 0.0 ? 1.0 : 0.65);
        tips = crop.tips * vigour(broad, patches);
    }
    leaves *= 1.02 + 0.12 * luck.w;
    float range = length(foot), is_coarse = step(1.0, layer.y);
    height *= fading(0.6 * layer.z, layer.z, range) * smoothstep(0.45 * layer.y, 0.7 * layer.y + 0.01, range);
    // From high above, cards would show as rows.
    height *= fading(0.12, 0.3, -foot.y / range * smoothstep(6.0, 16.0, -foot.y) / max(height, 1.0));
    height -= 0.35 * snow_cover;
    float width = max((is_sown ? 1.9 : 1.25) * layer.x, 0.55 * height);
    if (is_in_rows) width = min(width, (1.0 + 2.0 * is_coarse) * max(1.5 * height, 0.3));
    bool grows = height > mix(0.06, 0.25, is_coarse) && use.b < 0.5 && use.a < 0.1 && normal.y > 0.76;
    // Wide cards would reach over the ballast.
    grows = grows && ground.y > 2.6 + 0.5 * width;

    vec2 facing = normalize(normalize(vec2(1e-6) - foot.xz) + 0.9 * (luck.zw - 0.5));
    vec2 aside = vec2(facing.y, -facing.x) * (corner.x - 0.5) * width;
    float gust = sin(2.0 * time + 0.25 * (place.x + place.y) + 3.0 * luck.x);
    // Seen from above, cards lean away, or they would be lines.
    vec2 lean = wind.xz * (0.012 + 0.008 * gust) + facing * 0.7 * min(foot.y / range, 0.0);
    aside += lean * min(height, 1.0) * corner.y;
    position = foot + vec3(aside.x, dot(aside, ground.zw) + corner.y * height - 0.02, aside.y);
    // A narrow card shows only a part of its picture.
    float shown = clamp(width / max(height, 0.3) / (herb == MAIZE ? 1.0 : 1.5), 0.4, 1.0) * (luck.y < 0.5 ? 0.98 : -0.98);
    vec2 in_cell = vec2(0.5 + (corner.x - 0.5) * (herb == MAIZE ? sign(shown) * 0.98 : shown), 0.99 - 0.98 * corner.y);
    uv = vec3((vec2(mod(herb, 4.0), floor(herb / 4.0)) + in_cell) / vec2(4.0, 2.0), corner.y);
    gl_Position = grows ? view_projection * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}

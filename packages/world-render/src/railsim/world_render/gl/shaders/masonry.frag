#ifdef SHADOW
void main() {}
#else
#include "surface.glsl"
#include "records.glsl"
#include "stripes.glsl"
uniform sampler2D noise;
uniform vec3 offset;
in vec3 position;
centroid in vec3 normal;
in vec2 uv;
flat in vec3 tint;
flat in vec4 finish;   // pattern, seed, width of a bay, width of its window
flat in vec4 windows;  // their height, that of a storey, the share that is lit, panes
flat in vec4 cells;
flat in vec4 relief;
out vec4 colour;
const float BRICK = 1.0, CLAY_TILE = 4.0, REVEAL = 0.13;

float within(vec2 point, vec2 half_size, vec2 blur) {
    return band(point.x, half_size.x, blur.x) * band(point.y, half_size.y, blur.y);
}

// A window is set back in its wall, which shows as the eye moves. A gable has one row only, and
// says so by a count of panes below 0.
void glaze(inout Surface surface, vec2 blur, vec3 along) {
    vec2 bay = max(vec2(finish.z, windows.y), 0.1), cell = floor(uv / bay);
    vec2 half_size = 0.5 * max(vec2(finish.w, windows.x), 0.3), point = uv - (cell + vec2(0.5, 0.55)) * bay;
    float exists = step(0.1, finish.z) * step(windows.w < 0.0 ? cell.y : 0.0, 0.5);
    vec4 luck = chance(ivec2(cell) + ivec2(64.0 * finish.y, 0));
    vec4 style = chance(ivec2(int(finish.y) % 1000, 7));
    vec3 ray = normalize(position);
    vec2 slant = vec2(dot(ray, along), ray.y) / max(-dot(ray, surface.normal), 0.25);
    vec2 deep = point + REVEAL * slant;

    float opening = exists * within(point, half_size, blur);
    float sill = exists * within(point + vec2(0.0, half_size.y + 0.04), vec2(half_size.x + 0.08, 0.04), blur);
    float surround = exists * within(point, half_size + 0.11, blur) * step(0.55, style.x);
    float is_shuttered = step(0.75, style.y) * step(4.0 * half_size.x + 0.1, bay.x) * step(finish.x, 0.5);
    vec2 beside = vec2(abs(point.x) - 1.5 * half_size.x, point.y);
    float shutter = exists * is_shuttered * within(beside, half_size * vec2(0.46, 1.0), blur);
    float stain = exists * within(point + vec2(0.0, half_size.y + 0.16), vec2(half_size.x, 0.1), blur + 0.1);
    surface.albedo *= 1.0 - 0.3 * stain;
    vec3 reveal = surface.albedo * (deep.y > half_size.y ? 0.3 : 0.6);
    surface.albedo = mix(surface.albedo, vec3(0.6, 0.58, 0.54), max(0.8 * surround, 0.7 * sill));
    surface.albedo = mix(surface.albedo, mix(vec3(0.03, 0.075, 0.045), vec3(0.11, 0.045, 0.02), step(0.5, style.z)), shutter);

    float pane = 2.0 * half_size.x / max(abs(windows.w), 1.0);
    float bars = stripes((deep.x + half_size.x) / pane + 0.5, 0.035 / pane, blur.x / pane);
    float glass = within(deep, half_size - 0.07, blur) * (1.0 - bars);
    // Behind the glass hang curtains, and some blinds are down.
    vec2 inside = (deep + 0.15 * slant) / half_size;
    float curtain = smoothstep(0.0, 0.15, abs(inside.x) - 0.25 - luck.y);
    float blind = step(0.6, luck.z) * smoothstep(0.0, 0.05 + blur.y, deep.y / half_size.y - 1.0 + 1.3 * luck.w);
    vec3 room = mix(vec3(0.012, 0.014, 0.016), vec3(0.16, 0.155, 0.14), max(0.7 * curtain, blind));
    vec3 frame = style.w < 0.8 ? vec3(0.62) : vec3(0.07, 0.04, 0.025);
    vec3 window = mix(mix(reveal, frame, within(deep, half_size, blur)), room, glass);
    surface.albedo = mix(surface.albedo, window, opening);
    surface.roughness = mix(surface.roughness, 0.1, opening * glass);
    surface.metallic = 0.25 * opening * glass;

    vec3 lamp = mix(vec3(1.0, 0.56, 0.2), vec3(0.95, 0.8, 0.58), luck.w * luck.w) * (0.35 + 0.75 * luck.y);
    lamp *= (1.0 - 0.45 * curtain) * (1.0 - 0.7 * blind) * (0.85 + 0.25 * clamp(inside.y, -1.0, 1.0));
    float is_lit = step(luck.x * 0.998 + 0.001, windows.z) * smoothstep(0.25, 0.6, darkness);
    surface.emission = lamp * is_lit * opening * glass;
}

void main() {
    vec3 n = normalize(normal), on_tile = position - offset;
    vec2 laid = abs(n.y) > 0.7 ? on_tile.xz : vec2(abs(n.x) > abs(n.z) ? on_tile.z : on_tile.x, on_tile.y);
    vec2 place = finish.y < 0.0 ? laid : uv, blur = fwidth(place);
    vec2 cell = place / cells.xy, spread = blur / cells.xy;
    cell.x += relief.x * floor(cell.y);
    vec2 half_joint = cells.zw / cells.xy;
    float joint = max(stripes(cell.x + 0.5, half_joint.x, spread.x), stripes(cell.y + 0.5, half_joint.y, spread.y));
    float is_close = fading(0.4, 1.2, max(spread.x, spread.y));
    vec4 luck = chance(ivec2(floor(cell)));
    vec3 albedo = tint * (1.0 + relief.y * is_close * (luck.x - 0.5 + (luck.yzw - 0.5) * 0.15));
    albedo = mix(albedo, finish.x == BRICK ? vec3(0.27, 0.25, 0.22) : tint * relief.z, joint);

    // Rain leaves streaks, and roofs grow moss in patches.
    vec4 streaks = texture(noise, place / vec2(9.0, abs(n.y) > 0.95 ? 9.0 : 26.0) + 0.137 * finish.y);
    float grain = texture(noise, place / 1.3).b;
    albedo *= 1.0 + (0.25 + 0.35 * abs(n.y) + 0.25 * step(finish.y, -0.5)) * (streaks.g - 0.5) + 0.3 * relief.w * (grain - 0.5);
    vec3 along = normalize(vec3(n.z + 1e-5, 0.0, -n.x));
    float wave = finish.x == CLAY_TILE ? sin(6.2832 * cell.x) * fading(0.15, 0.5, spread.x) : 0.0;

    Surface surface = matte(albedo, normalize(n + 0.3 * wave * along));
    surface.roughness = relief.w;
    surface.puddles = step(0.99, n.y);
    glaze(surface, blur, along);
    colour = mirroring(surface, position);
}
#endif

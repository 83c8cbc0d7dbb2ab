#include "surface.glsl"
#include "grazing.glsl"
uniform sampler2D noise;
uniform sampler2D stones;  // brightness, slope along x and z, warmth
#ifdef TEXTURED
uniform sampler2D colour_map;
uniform sampler2D ballast_normals;
uniform sampler2D ballast_depth;
uniform sampler2D ballast_occlusion;
uniform vec4 has_maps;
uniform float repeat_size;
#endif
in vec3 position;
in vec3 normal;
in vec4 track;  // lateral offset, sleepers counted, half a sleeper's length, its share of the spacing
flat in vec3 ballast;
flat in vec3 sleeper;
out vec4 colour;

void main() {
    vec2 place = position.xz + wrapped_eye.xz;
    vec4 patches = texture(noise, place / 16.0);
    vec4 stone = grazing(stones, mat2(2.0, 1.0, -1.0, 2.0) * place / 4.0);
    float side = abs(track.x);
    float blur = fwidth(track.y);
    float side_blur = fwidth(track.x) + 0.004;
    float duct = fading(0.16, 0.16 + side_blur, abs(track.x - 2.85));
    if (duct == 0.0 && side > 2.7 + 1.5 * patches.r + 0.7 * (stone.r - 0.4)) discard;

    vec3 albedo = ballast * stone.r * (2.9 + 1.6 * patches.g) * mix(vec3(0.86, 1.0, 1.1), vec3(1.06, 1.0, 0.88), stone.a);
    vec2 slope = (stone.gb - 0.5) * mat2(2.0, 1.0, -1.0, 2.0);
#ifdef TEXTURED
    // A whole number of repeats must fit the period of `wrapped_eye`. Hollows lie up to 4 cm deep.
    float repeats = round(16384.0 / repeat_size) / 16384.0;
    vec2 slant = position.xz / max(-position.y, 0.3 * length(position));
    vec2 uv = (place + slant * 0.04 * has_maps.z * texture(ballast_depth, place * repeats).r) * repeats;
    albedo = mix(albedo, grazing(colour_map, uv).rgb * (0.75 + 0.5 * patches.g), has_maps.x);
    albedo *= texture(ballast_occlusion, uv).r;
    slope = mix(slope * (1.0 - has_maps.x), (texture(ballast_normals, uv).xy - 0.5) * vec2(2.0, -2.0), has_maps.y);
#endif
    float path = smoothstep(2.45, 2.8, side + 0.5 * (patches.b - 0.5));
    vec3 earth = mix(vec3(0.125, 0.11, 0.085), vec3(0.085, 0.095, 0.04), smoothstep(2.8, 3.5, side));
    albedo = mix(albedo, earth * (0.65 + stone.r), 0.85 * path);

    // A cable duct runs along the right, under lids a sleeper's spacing long.
    float lid = mix(0.8 + 0.4 * fract(floor(track.y) * 0.618) - 0.6 * step(fract(track.y), 0.05), 1.0, smoothstep(0.03, 0.5, blur));
    duct *= smoothstep(0.25, 0.45, patches.r + 0.3 * (stone.r - 0.4));
    albedo = mix(albedo, vec3(2.3, 2.25, 2.1) * ballast.g * lid, duct);

    // From afar the sleepers hide most of the ballast between them.
    float gap = abs(fract(track.y) - 0.5) - 0.5 * track.w;
    float on_sleeper = mix(1.0 - smoothstep(-blur, blur, gap), 0.78, smoothstep(0.2, 0.6, blur));
    on_sleeper *= smoothstep(sleeper_reach - 10.0, sleeper_reach, length(position.xz));
    on_sleeper = max(on_sleeper, step(0.99, track.w)) * (1.0 - smoothstep(-side_blur, side_blur, side - track.z));

    // Brake dust browns the bed along the rails, and their own shade darkens it.
    float to_rail = abs(side - 0.753);
    albedo *= mix(vec3(1.0), vec3(0.92, 0.72, 0.56), (0.5 + 0.7 * patches.a) * fading(0.0, 0.75, to_rail));
    albedo = mix(albedo, sleeper * (0.85 + 0.2 * patches.g), on_sleeper);
    albedo *= 1.0 - 0.5 * fading(0.0, 0.16 + side_blur, to_rail);

    slope *= (1.0 - on_sleeper) * (1.0 - 0.7 * path) * (1.0 - duct);
    Surface surface = matte(albedo, normalize(normalize(normal) + vec3(slope.x, 0.0, slope.y)));
    // Trains sweep some of the snow from between the rails.
    surface.takes_snow = 1.0 - 0.45 * fading(0.1, 0.7, to_rail) - 0.25 * on_sleeper;
    colour = vec4(shaded(surface, position), 1.0);
}

#include "surface.glsl"
#include "stripes.glsl"
uniform sampler2D noise;
uniform sampler2D stones;
in vec3 position;
in vec3 normal;
in vec4 place;
flat in vec4 design;
out vec4 colour;
const float CONCRETE = 1.0, GRAVEL = 2.0;
const float DASHED = 1.0, SOLID = 3.0;

void main() {
    vec2 ground = position.xz + wrapped_eye.xz, blur = fwidth(place.xy);
    vec4 patches = texture(noise, ground / 16.0), wear = texture(noise, place.xy / vec2(7.0, 150.0));
    float stone = texture(stones, ground).r, side = abs(place.x), half_width = design.x;
    if (side > half_width + 0.2 + 1.2 * (patches.b - 0.4) + design.w) discard;

    // Wheels polish two strips in each lane, and on a farm track grass grows between them.
    float lane = half_width > 2.4 ? abs(side - 0.5 * half_width) : side;
    float rut = fading(0.1, 0.55, abs(lane - 0.8));
    vec3 albedo = vec3(0.088, 0.088, 0.092) * (0.55 + 0.6 * wear.r + 0.3 * patches.g) * (1.0 + 0.14 * rut);
    if (design.y == CONCRETE) {
        float joint = max(stripes(place.y / 5.0, 0.005, blur.y / 5.0), band(place.x, 0.02, blur.x));
        albedo = vec3(0.27, 0.26, 0.235) * (0.7 + 0.6 * wear.r) * (1.0 - 0.7 * joint);
    }
    albedo *= 0.88 + 0.3 * stone;
    vec3 gravel = vec3(0.22, 0.185, 0.135) * (0.4 + stone + 0.5 * patches.r);
    float is_loose = design.y == GRAVEL ? 1.0 : smoothstep(-0.03, 0.03 + blur.x, side - half_width);
    albedo = mix(albedo, gravel * (design.y == GRAVEL ? 1.0 : 0.7), is_loose);
    float weeds = design.y == GRAVEL ? smoothstep(0.45, 0.7, patches.g + 0.25 - 0.7 * rut) : 0.0;
    albedo = mix(albedo, vec3(0.1, 0.115, 0.042) * (0.6 + stone), 0.85 * weeds);

    float period = design.z == DASHED ? 18.0 : 9.0;
    float dashes = design.z == SOLID ? 1.0 : stripes(place.y / period, 1.0 / 6.0, blur.y / period);
    float paint = step(0.5, design.z) * dashes * band(place.x, 0.06, blur.x);
    paint += step(0.5, place.x < 0.0 ? place.z : place.w) * band(side - half_width + 0.31, 0.06, blur.x);
    albedo = mix(albedo, vec3(0.62, 0.62, 0.58), paint * (1.0 - is_loose) * (0.6 + 0.6 * patches.a));

    Surface surface = matte(albedo, normalize(normal));
    surface.roughness = mix(0.85, 1.0, is_loose);
    surface.puddles = 1.0;
    surface.takes_snow = 1.0 - rut * mix(0.75, 0.3, is_loose) - 0.2 * (1.0 - is_loose);
    colour = mirroring(surface, position);
}

// An impostor: a plant's portrait on a card that faces the camera, or the sun for its SHADOW.
#include "plants.glsl"
uniform sampler2D plant_kinds;  // height, radius, and from and up to where the impostor shows
uniform vec4 cards;  // their tile's offset, and the first one's number: negative to go backwards
uniform int columns;
out vec2 uv;
flat out float cutoff;
#ifdef SHADOW
uniform mat4 light_projection;
#else
uniform vec3 gathered_at;
out vec3 position;
out vec3 shadow_offset;
flat out vec3 towards;
flat out vec4 tint;  // and -1 if mirrored
#if defined(LOW_DETAIL) && !defined(WEATHERED)
#include "light.glsl"
out vec3 light;
out vec3 airlight;
#endif
#endif

void main() {
    int number = 2 * abs(int(cards.w) + (gl_VertexID >> 2));
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
    vec4 plant = record(plants, number), looks = record(plants, number + 1);
    int number_of_kind = int(looks.x);
    vec4 kind = record(plant_kinds, 2 * number_of_kind);
    cutoff = record(plant_kinds, 2 * number_of_kind + 1).x;
    vec2 size = kind.xy * plant.w;
    vec3 foot = plant.xyz + cards.xyz, middle = foot + vec3(0.0, 0.5 * size.x, 0.0);
#ifdef SHADOW
    vec3 facing = sun_direction;
#else
    vec3 facing = -normalize(middle);
#endif
    vec3 right = normalize(vec3(facing.z + 1e-6, 0.0, -facing.x)), up = cross(facing, right);
    // From above it is as long as its crown is wide. Its foot stays where the trunk's is seen.
    float half_length = length(vec2(0.5 * size.x * up.y, 0.8 * size.y * facing.y));
    vec3 from_middle = (right * corner.x * size.y + up * corner.y * half_length) / 0.96;
    float mirror = looks.y < 3.14 ? 1.0 : -1.0;
    vec2 cell = vec2(number_of_kind % columns, number_of_kind / columns);
    uv = (cell + 0.5 + 0.5 * vec2(corner.x * mirror, corner.y)) / float(columns);
#ifdef SHADOW
    gl_Position = light_projection * vec4(middle + from_middle, 1.0);
#else
    position = middle + from_middle;
    shadow_offset = past_own_shadow(from_middle, size.y);
    towards = facing;
    tint = vec4(tint_of(looks.z), mirror);
#if defined(LOW_DETAIL) && !defined(WEATHERED)
    // Lit at its corners only, which in software is half the cost of a wood.
    vec3 normal = normalize(facing + 0.8 * right * corner.x + up * (0.3 + 0.7 * corner.y));
    airlight = hazed(vec3(0.0), position);
    light = hazed(tint.rgb * (diffuse_light(position, normal, 0.8) + 0.13 * sunlight), position) - airlight;
#endif
    float range = distance(foot, gathered_at);
    bool shows = range >= kind.z && range < kind.w;
#ifdef TWIGS
    shows = shows && cutoff < 0.0;
#endif
    gl_Position = shows ? view_projection * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
#endif
    gl_Position = unless_hidden(gl_Position, looks);
}

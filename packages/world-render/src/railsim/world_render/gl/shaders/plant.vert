// A plant is an upright card that faces the camera, or the sun while it casts its shadow.
#include "frame.glsl"
uniform vec3 offset;
in vec4 in_foot;  // and height
in vec2 in_kind;  // species, tint
out vec2 uv;
#ifdef SHADOW
uniform mat4 light_projection;
#else
out vec3 position;
flat out vec3 towards;
flat out vec3 tint;
flat out vec2 shape;  // depth of the crown, and -1 if mirrored
#endif
const float BUSH = 6.0;
const float WEEDS = 7.0;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    vec3 foot = in_foot.xyz + offset;
    float height = in_foot.w * (in_kind.x == WEEDS ? fading(90.0, 150.0, length(foot)) : 1.0);
#ifdef SHADOW
    vec3 facing = normalize(vec3(sun_direction.x, 0.0, sun_direction.z + 1e-6));
#else
    vec3 facing = normalize(vec3(-foot.x, 0.0, 1e-6 - foot.z));
#endif
    float mirror = fract(in_kind.y * 16.0) < 0.5 ? 1.0 : -1.0;
    float width = height * (0.85 + 0.3 * fract(in_kind.y * 7.0)) * (in_kind.x >= BUSH ? 1.45 : 1.0);
    vec3 placed = foot + vec3(facing.z, 0.0, -facing.x) * (corner.x - 0.5) * width
        + vec3(0.0, (corner.y - 0.03) * height, 0.0);
    vec2 cell = vec2(mod(in_kind.x, 4.0), floor(in_kind.x / 4.0));
    uv = (cell + vec2(0.5 + (corner.x - 0.5) * mirror * 0.99, 0.99 - 0.98 * corner.y)) / vec2(4.0, 2.0);
#ifdef SHADOW
    gl_Position = light_projection * vec4(placed, 1.0);
#else
    position = placed;
    towards = facing;
    tint = mix(vec3(0.62, 0.66, 0.80), vec3(1.0, 0.86, 0.84), in_kind.y);
    if (in_kind.x == WEEDS) tint = mix(vec3(0.55, 0.68, 0.7), vec3(0.82, 0.78, 0.75), in_kind.y);
    shape = vec2(in_kind.x == WEEDS ? 0.0 : 0.3 * height, mirror);
    gl_Position = view_projection * vec4(placed, 1.0);
#endif
}

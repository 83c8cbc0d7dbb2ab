// Drops, flakes or hailstones. They fill boxes of three sizes that wrap round the camera, and
// each is drawn as the streak that it leaves while the eye is open.
#include "light.glsl"
#include "roofs.glsl"
uniform vec3 fallen;    // how far the air and its load have moved past the camera
uniform vec3 velocity;  // as the camera sees it
uniform vec4 look;      // radius, seconds of streak, swaying, opacity
uniform mat3x4 shelter; // to a cube of edge 2, in which nothing falls
out vec2 corner;
flat out vec4 tint;

vec3 luck_of(uint number) {
    uvec3 bits = uvec3(number, number * 7919u, number * 104729u) * 1664525u + 1013904223u;
    bits += bits.yzx * bits.zxy;
    bits ^= bits >> 16u;
    bits += bits.yzx * bits.zxy;
    return vec3(bits >> 8u) / 16777216.0;
}

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    vec3 luck = luck_of(uint(gl_InstanceID)), more = luck_of(uint(gl_InstanceID) + 1000003u);
    float box = 16.0 * float(1 << (gl_InstanceID % 3));
    vec3 moved = fallen * vec3(1.0, float(3 + gl_InstanceID / 3 % 3) / 4.0, 1.0);
    vec3 position = (fract(luck + moved / box) - 0.5) * box;
    position.xz += look.z * (1.0 + 2.0 * gustiness) * sin(time * (0.7 + more.xy) + 40.0 * more.yz);
    float range = length(position);

    // One in a larger box stands for several.
    float radius = look.x * (0.55 + 0.9 * more.x) * sqrt(box / 16.0);
    float drawn = max(radius, 0.8 * range * pixel_angle);
    vec3 ray = position / range, streak = velocity * look.y;
    streak -= ray * dot(streak, ray);
    vec3 along = normalize(streak + 1e-5 * camera_up);
    float near = mix(0.8, 2.4, indoors);
    float opacity = look.w * radius / drawn * smoothstep(near, near + 0.6, range) * fading(0.35 * box, 0.5 * box, range);
    opacity *= open_above(position - vec3(0.0, 0.4, 0.0)) * (1.0 - underground) * (0.5 + 0.5 * more.z);
    opacity *= float(any(greaterThan(abs(vec4(position, 1.0) * shelter), vec3(1.0))));
    opacity *= inversesqrt(1.0 + look.z * length(streak) / drawn);
    tint = vec4(1.1 * skylight + 0.3 * sunlight + flash + 1.5 * lamplight(position, vec3(0.0, 1.0, 0.0)), opacity);

    position += cross(along, ray) * drawn * corner.x + (0.5 * streak + along * drawn) * corner.y;
    gl_Position = opacity > 0.004 ? view_projection * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}

// For passes that cover the picture: from a place in it, -1 to 1 each way, out into the world.
#include "frame.glsl"

// It reaches one metre along the camera's axis.
vec3 ray_through(vec2 place) {
    place -= jitter;
    return camera_right * place.x * lens_width + camera_up * place.y * lens_height - camera_back;
}

// Along the camera's axis, from a value of the depth buffer.
float distance_of(float depth) {
    return 1.0 / max(depth * depth_terms.x + depth_terms.y, 1.0 / 12000.0);
}

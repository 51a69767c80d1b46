// Flying saucers: each holds the speed that goes farthest. Print notes to System.err.

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;

public class Bot {
    public static void main(String[] arguments) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        JsonObject start = JsonParser.parseString(lines.readLine()).getAsJsonObject();
        int seat = start.get("seat").getAsInt();
        int pilots = start.get("seats").getAsInt() / 2;
        System.out.println("{\"name\": \"Java starter\"}"); // println flushes.

        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            JsonObject message = JsonParser.parseString(line).getAsJsonObject();
            if (!message.get("type").getAsString().equals("frame")) {
                continue;
            }
            var controls = new JsonArray();
            int place = 0;
            for (JsonElement element : message.getAsJsonObject("state").getAsJsonArray("saucers")) {
                JsonObject saucer = element.getAsJsonObject();
                // A team's saucers are dealt to its pilots in turn.
                if (saucer.get("team").getAsInt() == seat % 2 && place++ % pilots == seat / 2) {
                    controls.add(control(saucer, start.getAsJsonObject("config")));
                }
            }
            System.out.println("{\"frame\": " + message.get("frame") + ", \"input\": {\"saucers\": " + controls + "}}");
        }
    }

    static JsonObject control(JsonObject saucer, JsonObject config) {
        double c1 = config.get("c1").getAsDouble();
        double c2 = config.get("c2").getAsDouble();
        double c4 = config.get("c4").getAsDouble();
        double vx = saucer.getAsJsonArray("velocity").get(0).getAsDouble();
        double vy = saucer.getAsJsonArray("velocity").get(1).getAsDouble();
        double bestSpeed = Math.sqrt(c1 / c2); // Towing one another in the wakes goes much farther.

        var control = new JsonObject();
        control.addProperty("flow", 2 * c1 / c4 + (bestSpeed - Math.hypot(vx, vy)));
        control.addProperty("turn", -Math.toDegrees(Math.atan2(vy, vx)));
        return control;
    }
}

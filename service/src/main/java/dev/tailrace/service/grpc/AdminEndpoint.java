package dev.tailrace.service.grpc;

import dev.tailrace.service.access.Authenticator;
import dev.tailrace.service.admin.SourceAdmin;
import dev.tailrace.service.app.Admins;
import dev.tailrace.service.doctor.Doctor;
import dev.tailrace.v1.AdminServiceGrpc;
import dev.tailrace.v1.ApplyChangeResponse;
import dev.tailrace.v1.DiagnoseResponse;
import dev.tailrace.v1.PlanChangeResponse;
import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quarkus.grpc.GrpcService;

/** {@code tailrace.v1.AdminService}. */
@GrpcService
public class AdminEndpoint implements BindableService {
    private final Admins admins;
    private final Authenticator authenticator;

    AdminEndpoint(Admins admins, Authenticator authenticator) {
        this.admins = admins;
        this.authenticator = authenticator;
    }

    @Override
    public ServerServiceDefinition bindService() {
        return new Binding(AdminServiceGrpc.getServiceDescriptor(), authenticator)
                .unary(
                        AdminServiceGrpc.getPlanChangeMethod(),
                        (caller, request) -> admins.call(
                                        caller, request.getSource(), admin -> admin.plan(request.getChange()))
                                .map(plan -> PlanChangeResponse.newBuilder()
                                        .setPlan(plan)
                                        .build()))
                .unary(
                        AdminServiceGrpc.getApplyChangeMethod(),
                        (caller, request) -> admins.call(caller, request.getSource(), admin -> admin.apply(request))
                                .map(plan -> ApplyChangeResponse.newBuilder()
                                        .setPlan(plan)
                                        .build()))
                .unary(
                        AdminServiceGrpc.getDescribeCaptureMethod(),
                        (caller, request) -> admins.call(caller, request.getSource(), SourceAdmin::describe))
                .unary(
                        AdminServiceGrpc.getDiagnoseMethod(),
                        (caller, request) -> admins.call(caller, request.getSource(), Doctor::examine)
                                .map(findings -> DiagnoseResponse.newBuilder()
                                        .addAllFindings(findings)
                                        .build()))
                .build();
    }
}
